"""Decides whether a tool call may go ahead, by Claude Code's rules. Start at gate.py.

    Bash(python *), Bash(python:*)  `python`, with or without arguments.
    Bash(rm *) in deny or ask       Any part of a line: `ls && rm x`, `echo $(rm x)`, `timeout 5 rm x`.
    Bash(python *) in allow         That part of a line. Every other part needs a rule too, except the likes
                                    of `cd` and `head`, and `> file` needs an Edit rule.
    Read(./secrets/**)              A .gitignore pattern. A denial also covers edits, links, `cat secrets/x`.
    Edit(/data/**)                  Edit, Write, `> data/x` and `sed -i`. / is the workspace, and // the root.
    Write(data/**)                  Nothing, as in Claude Code.
    Bash in deny                    The whole tool, which the model is not offered.

Rules do not see inside a script, so Python can open a denied file. The sandbox is the boundary.
"""
