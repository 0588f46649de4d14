"""Makes runs: one at a time, in a sweep, or from a session worked by hand."""
