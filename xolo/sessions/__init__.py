"""Reads what Claude Code writes: session files, streams and results."""
