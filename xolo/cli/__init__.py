"""The command line: `main` finds a command, and the other modules hold what commands share."""
