"""`xolo data`: a workspace to work in by hand."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import click

from generator.errors import InputError
from xolo.cli.options import books_options, given, harness_option, store_option
from xolo.cli.output import json_option, note, say, say_json
from xolo.store.runs import Store


@click.command("data")
@click.option("--seed", metavar="N", help="The same seed gives the same books. Default: a random one.")
@click.option("--out", type=Path, metavar="DIR", help="A new or empty folder. Default: in ~/xolo-workspaces.")
@click.option("--key", type=Path, metavar="FILE", help="Also write the answer key here.")
@click.option(
    "--from",
    "earlier",
    type=Path,
    metavar="WORKSPACE",
    help="Carry over this workspace's harness, level and language. Its books and reports stay behind.",
)
@books_options
@harness_option
@store_option
@json_option
def command(
    seed: str | None,
    out: Path | None,
    key: Path | None,
    earlier: Path | None,
    harness: str | None,
    store: Store,
    as_json: bool,
    **books: Any,
) -> None:
    """Write a firm's books, with traps in them, into a new workspace."""
    from msgspec.structs import asdict

    from xolo.inputs.experiment import recipe_of
    from xolo.inputs.harness import load_harness, usable_harness_in
    from xolo.inputs.workspace import make_workspace, root_of

    if earlier and harness:
        raise InputError("--from and --harness each give a harness. Leave one out.")
    if earlier:
        earlier = root_of(earlier)
        recipe, instructions = recipe_of(seed, _books_of(earlier) | given(books)), usable_harness_in(earlier)
        carried = ", ".join(instructions.files) or "nothing, since it has no CLAUDE.md or .claude/ folder"
        note(f"Carried over from {earlier}: {carried}.")
    else:
        recipe, instructions = recipe_of(seed, given(books)), load_harness(harness or "bare")
    for name, reason in instructions.left_out.items():
        note(f"Left out of the harness: {name} {reason}.")
    workspace = make_workspace(
        recipe, store=store.folder, folder=out, key_file=key, harness=instructions.files, warn=note
    )
    if as_json:
        places = {"workspace": str(workspace.folder), "key": str(workspace.key_file)}
        return say_json(
            places | asdict(recipe) | {"traps": list(workspace.key.traps), "harness": instructions.label}
        )
    return say(
        f"The books of seed {recipe.seed} are in {workspace.folder}\n"
        f"Their answer key is kept {f'in {workspace.key_file}' if key else 'outside that folder'}.\n\n"
        "Next, start Claude Code there, say Yes to the folder, and ask it to look into the books:\n\n"
        f"  cd {_quoted(str(workspace.folder))}\n  claude\n\n"
        "When it has answered, leave it with /exit, and see what it found:\n\n"
        f"  {_program()} score"
    )


def _books_of(workspace: Path) -> dict[str, Any]:
    """The options that made a workspace's books, but for the seed."""
    from xolo.inputs.workspace import key_of

    try:
        recipe = key_of(workspace).recipe
    except InputError:
        recipe = None
    if recipe is None:
        note(f"The key of {workspace} is not on this computer, so its level and language are not known.")
        return {}
    return given({name: getattr(recipe, name) for name in ("level", "lang", "traps", "invoices")})


def _program() -> str:
    """How to call Xolo: `xolo` if that is on the PATH, and otherwise its full path."""
    installed = shutil.which("xolo", path=sysconfig.get_path("scripts"))
    return _quoted(installed) if installed and not shutil.which("xolo") else "xolo"


def _quoted(path: str) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)
