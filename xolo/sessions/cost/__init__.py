"""What Claude Code's files say was used. Start with `spending.py`.

- In a session file each response counts once, with those of subagents and of rewound turns. The totals that
  Claude Code writes on exit add titles, compactions and web searches.
- In a result (`claude -p --output-format json`) or a stream, the last totals by model are used. A stream with
  no result lacks its output tokens, so its cost is unknown, with a lower bound.
- In a folder, a session that is there in several forms counts once.
- A forked session includes the history that it continues, unless its parent is counted beside it. Stored runs
  that share a history each carry its cost, and their total counts it once.

The totals do not say which responses were long, fast or kept in the US. Where that could change the price,
Claude Code's own figure is taken, unless it did not know the price either.
"""
