"""Programs whose text is run in the sandbox, so that a bad file can hang or exhaust nothing else."""
