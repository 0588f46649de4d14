"""Decides whether a tool call may go ahead, by Claude Code's rules. Start at gate.py."""
