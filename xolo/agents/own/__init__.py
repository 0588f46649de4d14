"""The user's own agents: a Python program, any command, or a class."""
