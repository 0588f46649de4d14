"""Writes session files in Claude Code's format, on a clock that the test controls."""

import datetime
import itertools
import json
import os
import re
import uuid
from pathlib import Path

from tests.loopback import usage

OPUS = "claude-opus-5-6"
_numbers = itertools.count(1)


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    return path


def response(id, counts, model=OPUS, stop_reason="end_turn", content=(), **fields):
    message = {
        "id": id,
        "model": model,
        "stop_reason": stop_reason,
        "usage": counts,
        "content": list(content),
    }
    return {"type": "assistant", "message": message, **fields}


class Clock:
    """Starts an hour from now, so that a workspace made by the test is older than its sessions."""

    def __init__(self):
        self.now = datetime.datetime.now(datetime.UTC).replace(microsecond=500_000) + datetime.timedelta(
            hours=1
        )

    def tick(self):
        self.now += datetime.timedelta(seconds=5)
        return self.now

    def save(self, path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (self.tick().timestamp(),) * 2)


class Session:
    def __init__(self, cwd, clock, project=None):
        self.cwd, self.clock, self.id, self.lines = Path(cwd), clock, str(uuid.uuid4()), []
        self.last = None
        """The uuid of the line that the next one follows. Setting it back is what /rewind does."""
        project = project or re.sub("[^a-zA-Z0-9]", "-", str(cwd))
        self.path = Path.home() / ".claude/projects" / project / f"{self.id}.jsonl"

    def add(self, line):
        when = self.clock.tick().isoformat().replace("+00:00", "Z")
        chain = {"uuid": str(uuid.uuid4()), "parentUuid": self.last}
        self.lines.append({"sessionId": self.id, "cwd": str(self.cwd), "timestamp": when, **chain, **line})
        self.last = self.lines[-1]["uuid"]
        write_lines(self.path, self.lines)
        os.utime(self.path, (self.clock.now.timestamp(),) * 2)
        return self

    def user(self, content, **fields):
        return self.add({"type": "user", "message": {"role": "user", "content": content}, **fields})

    def attach(self, **attachment):
        return self.add({"type": "attachment", "attachment": attachment})

    def reply(self, text, stop_reason="end_turn", model=OPUS, **fields):
        content = [{"type": "text", "text": text}]
        return self.add(response(f"msg_{next(_numbers)}", usage(), model, stop_reason, content, **fields))

    def call(self, tool, arguments, result="", saves=None, failed=False, **fields):
        id = f"toolu_{next(_numbers)}"
        block = {"type": "tool_use", "id": id, "name": tool, "input": arguments}
        self.add(response(f"msg_{id}", usage(), stop_reason="tool_use", content=[block]))
        for name, content in (saves or {}).items():
            self.clock.save(self.cwd / name, content)
        block = {"type": "tool_result", "tool_use_id": id, "content": result, "is_error": failed}
        return self.user([block], **fields)

    def write(self, name, text):
        return self.call("Write", {"file_path": str(self.cwd / name), "content": text}, saves={name: text})

    def read(self, name):
        lines = enumerate((self.cwd / name).read_text(encoding="utf-8").splitlines(), 1)
        return self.call(
            "Read", {"file_path": str(self.cwd / name)}, "\n".join(f"{n}\t{x}" for n, x in lines)
        )

    def edit(self, name, old, new):
        before = (self.cwd / name).read_text(encoding="utf-8")
        arguments = {"file_path": str(self.cwd / name), "old_string": old, "new_string": new}
        saves = {name: before.replace(old, new, 1)}
        return self.call("Edit", arguments, saves=saves, toolUseResult={"originalFile": before})

    def bash(self, command, saves=None):
        return self.call("Bash", {"command": command}, saves=saves)
