"""The command line. `main` finds a command in `commands`; the other modules hold what commands share."""
