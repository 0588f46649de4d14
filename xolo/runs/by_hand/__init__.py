"""Turns a Claude Code session that a person ran into a stored run. Start at scoring.py."""
