"""Parses a Bash line into what permission rules check: its commands, and the files that they use."""

import functools
import itertools
import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from generator.resources import resource

_COMMANDS = ("command", "declaration_command", "unset_command")
_WRAPPER_OPTION = re.compile(r"-.*|\d[\d.]*[smhd]?|(SIG)?(KILL|TERM|INT|HUP)")
_RUNNER_OPTION = re.compile(r"-.*|\d+|\w+=.*|\{\}|%")


class _Programs(msgspec.Struct):
    wrappers: set[str]
    runners: set[str]
    harmless: set[str]
    launchers: set[str]
    launching_flags: dict[str, tuple[str, ...]]
    readers: set[str]
    scripted: set[str]
    searchers: set[str]
    search_options: set[str]
    find_name_options: set[str]
    writers: set[str]


@functools.cache
def _programs() -> _Programs:
    return resource("xolo.agents.api.permissions", "commands.toml", _Programs)


class SimpleCommand(NamedTuple):
    """One program and its arguments."""

    written: str
    words: list[str]
    """Without leading assignments and wrappers: `X=1 nice rm a` gives `rm a`."""
    assigns: bool

    @property
    def program(self) -> str:
        return self.words[0]

    @property
    def bare(self) -> str:
        return " ".join(self.words)

    @property
    def plain(self) -> str:
        """As a deny rule sees it, so that no disguise gets past: `sudo /bin/rm "a"` gives `rm a`."""
        words = [_unquoted(word) for word in self.words]
        while posixpath.basename(words[0]) in _programs().runners:
            if not (inner := list(itertools.dropwhile(_RUNNER_OPTION.fullmatch, words[1:]))):
                break
            words = _unwrapped(inner)
        return " ".join([posixpath.basename(words[0]), *words[1:]])

    @property
    def launches(self) -> bool:
        known = _programs()
        flags = known.launching_flags.get(self.program, ())
        return self.program in known.launchers or any(word.startswith(flags) for word in self.words)

    @property
    def harmless(self) -> bool:
        return self.program in _programs().harmless and not (self.launches or self.assigns)


@dataclass
class BashLine:
    parses: bool
    commands: list[SimpleCommand] = field(default_factory=list)
    """Includes the commands in pipes, lists, loops and substitutions."""
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    redirects: list[str] = field(default_factory=list)
    """The files that output is sent to. They are among `writes`."""


def parse_bash(text: str) -> BashLine:
    root = Parser(Language(tree_sitter_bash.language())).parse(text.encode()).root_node
    line, folder = BashLine(parses=not root.has_error), "."
    for node in _nodes(root):
        if node.type in _COMMANDS and (command := _simple(node)):
            line.commands.append(command)
            reads, writes = _files(command)
            line.reads += [_joined(folder, name) for name in reads]
            line.writes += [_joined(folder, name) for name in writes]
            if command.program == "cd" and len(command.words) > 1:
                folder = _joined(folder, command.words[-1])
        elif node.type == "file_redirect" and (target := node.child_by_field_name("destination")):
            name = _joined(folder, _text(target))
            if any(child.type == "<" for child in node.children):
                line.reads.append(name)
            elif target.type not in ("number", "process_substitution") and not name.startswith("/dev/"):
                line.writes.append(name)
                line.redirects.append(name)
    return line


def _nodes(root: Node) -> Iterator[Node]:
    """Every node, in source order. Not recursive, because a line can nest deeply."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)


def _simple(node: Node) -> SimpleCommand | None:
    parts = [child for child in node.children if not child.type.endswith("redirect")]
    words = [_text(part) for part in itertools.dropwhile(lambda p: p.type == "variable_assignment", parts)]
    return SimpleCommand(_text(node), _unwrapped(words), len(words) < len(parts)) if words else None


def _unwrapped(words: list[str]) -> list[str]:
    while len(words) > 1:
        wraps = words[0] in _programs().wrappers and words[:2] != ["command", "-v"]
        if not (wraps or (words[0] == "xargs" and not words[1].startswith("-"))):
            break
        if not (inner := list(itertools.dropwhile(_WRAPPER_OPTION.fullmatch, words[1:]))):
            break
        words = inner
    return words


def _files(command: SimpleCommand) -> tuple[list[str], list[str]]:
    """The files that a known program reads, and those that it changes."""
    known, program = _programs(), command.program
    operands = _file_operands(command)
    in_place = program == "sed" and any(word.startswith(("-i", "--in-place")) for word in command.words)
    changed = operands if program in known.writers or in_place else operands[-1:] if program == "cp" else []
    return operands if program in known.readers else [], changed


def _file_operands(command: SimpleCommand) -> list[str]:
    """`grep -A 2 secrets a.csv` and `grep -e secrets a.csv` both give `a.csv`."""
    known, words = _programs(), command.words
    valued = known.search_options if command.program in known.searchers else set()
    if command.program == "find":
        return [
            word
            for before, word in itertools.pairwise(words)
            if not word.startswith("-") and before not in known.find_name_options and not _is_glob(word)
        ]
    operands = [
        w for before, w in itertools.pairwise(words) if not w.startswith("-") and before not in valued
    ]
    script_is_first = command.program in known.scripted and not (valued and {"-e", "-f"} & set(words))
    return operands[1:] if script_is_first else operands


def _is_glob(word: str) -> bool:
    """Whether a path starts at no known folder, as '*/secrets' does."""
    return "*" in word.removeprefix("./").partition("/")[0] and word[0] in "'\""


def _joined(folder: str, word: str) -> str:
    name = _unquoted(word)
    return name if name.startswith("~/") else posixpath.join(folder, name)


def _unquoted(word: str) -> str:
    try:
        return " ".join(shlex.split(word))
    except ValueError:
        return word


def _text(node: Node) -> str:
    return (node.text or b"").decode()
