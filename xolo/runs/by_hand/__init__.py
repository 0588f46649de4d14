"""Turns a Claude Code session that a person ran into a stored run. Start at scoring.py.

These can point at a trap or name its kind: a prompt, a correction, a typed answer, a command's arguments,
CLAUDE.md (the user's own too), a memory, a skill, a hook's context, an attached file, and the user's notes.
These cannot: one of the agent's own options that the user picked, a harness file saved after the session, the
books, a compaction's summary, and a subagent's report.

A session whose last turn has no reply is scored on its earlier work. If that found nothing, it is stored as
interrupted or as an API error, and not as 0. Claude Code records a rewind only with the next prompt, and
2.1.150 does not record a rewind of the very first one.
"""
