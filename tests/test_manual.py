"""The manual says what the program does. `python -m tests.test_manual` rewrites docs/commands.md."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from benchmarks import difficulty
from generator import VERSION
from tests.sessions.writing import Clock, Session
from traps import key
from traps.catalogue import TRAPS
from xolo.cli.main import COMMANDS, main
from xolo.model import run
from xolo.model.grade import GRADER_VERSION
from xolo.reporting.classroom import bundle
from xolo.reporting.exports import atif

ROOT = Path(__file__).parent.parent
README, CHANGELOG, REFERENCE = ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "docs/commands.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
GENERATED = "<!-- The rest is written by `python -m tests.test_manual`, from the commands' own help. -->\n"

each_page = pytest.mark.parametrize("page", [README, CHANGELOG, *DOCS], ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def tokens_of(page):
    blocks = MarkdownIt().parse(text_of(page))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def output_in(page):
    """The first text that the page shows as a command's output."""
    return next(token.content for token in tokens_of(page) if token.info == "text")


def commands_in(page):
    """The words of each line that the page offers for pasting into a terminal."""
    fences = [token.content for token in tokens_of(page) if token.info == "sh"]
    return [shlex.split(line) for fence in fences for line in fence.splitlines()]


def mentions_in(page, program):
    """The arguments of each call of `program` on the page, in a code block or inline."""
    inline = [token.content.split() for token in tokens_of(page) if token.type == "code_inline"]
    return [words[1:] for words in commands_in(page) + inline if words[0] == program and words[1:]]


def links_in(page):
    links = [token.attrs["href"] for token in tokens_of(page) if token.type == "link_open"]
    return [link for link in links + re.findall('src="(.+?)"', text_of(page)) if "://" not in link]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.+)$", text_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def reference():
    sections = [text_of(REFERENCE).partition(GENERATED)[0] + GENERATED]
    root = click.Context(main, info_name="xolo", terminal_width=110, **main.context_settings)
    for name in COMMANDS:
        context = click.Context(main.get_command(root, name), root, name)
        sections.append(f"## xolo {name}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join(sections)


def test_the_readmes_commands_run(xolo, home, monkeypatch):
    shutil.copytree(ROOT / "corpus/real-2/065", home / "corpus/real-2/065")
    monkeypatch.chdir(home)
    printed = {}
    for program, *typed in commands_in(README):
        words = [word.replace("~", str(home)) for word in typed]
        if program == "cd":
            monkeypatch.chdir(*words)
        elif program == "claude":
            Session(Path.cwd(), Clock()).user("Reconcile the books.").reply("All is in order.")
        else:
            assert program == "xolo"
            result = xolo(*words)
            assert result.exit_code == 0, result.output
            printed[words[0]] = result.stdout
    assert printed["grade"] == output_in(README)
    assert set(output_in(ROOT / "docs/first-ten-minutes.md").splitlines()) <= {*printed["grade"].splitlines()}
    assert f"Found by the harness: 0 out of {len(TRAPS)}" in printed["score"]
    assert "report.html" in printed["report"]
    assert "20 runs" in printed["compare"]


def test_the_figures_for_difficulty_are_those_of_the_corpus():
    figures = difficulty.figures()
    assert output_in(ROOT / "docs/books.md").splitlines() == figures
    classic, hard = (line.split()[1] for line in figures)
    assert f"{classic} of {len(TRAPS)} on classic books, and {hard} on hard" in text_of(README)


def test_the_make_targets_exist():
    rules = re.findall(r"(?m)^([a-z][a-z -]*):", text_of(ROOT / "Makefile"))
    named = {words[0] for page in (README, *DOCS) for words in mentions_in(page, "make")}
    assert {"demo", "data", "test"} <= named <= set(" ".join(rules).split())


@each_page
def test_the_commands_and_their_options_exist(page):
    for name, *words in mentions_in(page, "xolo"):
        if name != "--help":
            command = main.get_command(click.Context(main), name)
            assert command, name
            known = {option for parameter in command.params for option in parameter.opts}
            assert {word for word in words if word.startswith("--")} <= known


@each_page
def test_no_command_has_a_comment(page):
    """A Mac's zsh passes a pasted comment to the command, as more arguments."""
    assert not [words for words in commands_in(page) if "#" in words]


@each_page
def test_the_links_resolve(page):
    for link in links_in(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_readme_lists_every_page():
    assert set(DOCS) <= {ROOT / link for link in links_in(README)}


def test_the_reference_is_the_commands_own_help():
    assert text_of(REFERENCE) == reference(), "Run `python -m tests.test_manual`."


def test_the_changelog_gives_todays_version_and_formats():
    version = tomllib.loads(text_of(ROOT / "pyproject.toml"))["project"]["version"]
    assert f"\n## {version}\n" in text_of(CHANGELOG)
    formats = (
        f"generator {VERSION}, grader {GRADER_VERSION}, key {key.FORMAT}, stored run {run.FORMAT}, "
        f"bundle {bundle.FORMAT}, and {atif.SCHEMA}."
    )
    assert formats in " ".join(text_of(CHANGELOG).split())


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
