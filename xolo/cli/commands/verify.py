"""`xolo verify`: prove that a workspace's books are fair."""

from pathlib import Path

import click

from xolo.cli.output import json_option, say, say_json, show


@click.command("verify")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option(
    "--key", "key_file", type=click.Path(path_type=Path), metavar="FILE", help="Default: the workspace's own."
)
@click.option("--reveal", is_flag=True, help="Show the records that each check found.")
@json_option
def command(folder: Path, key_file: Path | None, reveal: bool, as_json: bool) -> None:
    """Prove from its files that a workspace's books are fair.

    Each trap must be there and be findable, all else must reconcile, and no source may have been changed.
    """
    from msgspec.structs import replace

    from generator.errors import InputError
    from traps.key import load_key
    from traps.verification import verify
    from xolo.inputs.workspace import key_mismatch, key_of, root_of
    from xolo.reporting.terminal.layout import styled

    if not key_file:
        folder = root_of(folder)
    elif not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    key = load_key(key_file) if key_file else key_of(folder)
    if mismatch := key_mismatch(key, folder):
        raise InputError(mismatch)
    checks = verify(folder, key)
    if not reveal:
        checks = [replace(check, records=()) for check in checks]
    fair = all(check.passed for check in checks)
    if as_json:
        say_json({"fair": fair, "checks": checks})
    else:
        for check in checks:
            state = ("ok  ", "green") if check.passed else ("FAIL", "bold red")
            records = [f"{'':<19}{record}" for record in check.records]
            show([styled(*state, after=f"  {check.name:<11}  {check.says}"), *records])
        say("\nThese books are fair." if fair else "\nThese books fail. Make fresh ones with `xolo data`.")
    if not fair:
        raise click.exceptions.Exit(1)
