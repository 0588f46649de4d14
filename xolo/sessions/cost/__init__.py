"""What Claude Code's files say was used. Start with `spending.py`."""
