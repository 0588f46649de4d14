"""The real Claude Code as an agent: in the sandbox, with one socket to a proxy that holds the credential.

A run differs from one of the API agent's in these ways:

- It does not ask before a read-only command such as `ls`, nor before `mkdir` or `touch` in accept-edits.
- It asks before it reads outside the workspace, as in /tmp.
- It can put questions to the owner, with AskUserQuestion. A scripted owner gives a neutral answer.
- Its plan is a file in its home, or plain text. A write in the same response as the approved plan is denied,
  and must be sent again.
- It restarts and resumes after approval, or after a correction to a plan in plain text. So SessionStart
  hooks run again, and answers of "always" are forgotten.
- "Always" covers the rule that it suggests, often that one command, and not all of the command's programs.
- An edit to .claude/settings.json during the run takes effect.
- `--max-turns` leaves out its subagents and hooks, which the budget and the time limit bound.
- A full context window is compacted, and does not end the run.
- With no `--effort`, it uses its own default and not the API's.
"""
