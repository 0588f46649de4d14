"""Makes runs. `run.make_run` makes one, `sweep` makes many, and `by_hand` scores a session."""
