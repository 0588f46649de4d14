"""Experiments kept as TOML: settings at the top, then one [[arms]] table for each arm."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from generator.errors import InputError
from xolo.files.places import bundled, expanded
from xolo.files.user_toml import parse_toml
from xolo.inputs.brief import bundled_briefs
from xolo.inputs.experiment import Experiment, experiment_of
from xolo.inputs.harness import bundled_harnesses
from xolo.inputs.lookup import not_found
from xolo.model.spec import names_own_agent

MAX_BYTES = 1_000_000


def bundled_experiments() -> list[str]:
    return sorted(path.stem for path in bundled("experiments").glob("[!.]*.toml"))


def load_experiment(name_or_file: str | Path, overrides: Mapping[str, Any]) -> Experiment:
    """The overrides replace the settings at the top of the file, never what an arm sets for itself."""
    path = _path_of(name_or_file)
    settings = _parsed(path)
    arms = settings.pop("arms", [])
    try:
        if not isinstance(arms, list) or not all(isinstance(arm, dict) for arm in arms):
            raise InputError("Begin each arm with a line that says [[arms]], in double brackets.")
        arms = [_with_paths_from(arm, path.parent) for arm in arms]
        experiment = experiment_of(arms, _with_paths_from(settings, path.parent) | dict(overrides))
        if len(arms) < 2:
            raise InputError(
                "A comparison needs at least two arms. Begin each with a line that says [[arms]]."
            )
        for name in overrides:
            if all(name in arm for arm in arms):
                raise InputError(f"Every arm sets its own {name}, so that option would change nothing.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return experiment


def _path_of(name_or_file: str | Path) -> Path:
    if name_or_file in bundled_experiments():
        return bundled("experiments") / f"{name_or_file}.toml"
    if not (path := expanded(name_or_file)).is_file():
        raise not_found("experiment", str(name_or_file), bundled_experiments(), "two briefs or a TOML file")
    return path


def _parsed(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is too large for an experiment: the limit is {MAX_BYTES // 10**6} MB.")
    try:
        return parse_toml(path.read_bytes())
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not an experiment in TOML: {error}. Save it as plain text, with quotes around words "
            'and ranges (seeds = "1-10") and / in paths. To compare briefs, give two or more.'
        ) from error


def _with_paths_from(fields: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Makes an arm's paths relative to the experiment file's folder."""
    anchored = dict(fields)
    for field, names in (("brief", bundled_briefs()), ("harness", bundled_harnesses())):
        if isinstance(given := fields.get(field), str) and given not in names:
            anchored[field] = str(folder / expanded(given))
    if isinstance(agent := fields.get("agent"), str) and names_own_agent(agent):
        anchored["agent"] = str(folder / expanded(agent))
    # In a command, only a word such as "./agent" or "~/agent" is known to be a path.
    for field, starts in (("mounts", ""), ("command", ("./", "../", "~/"))):
        if isinstance(words := fields.get(field), list):
            anchored[field] = [
                os.path.normpath(folder.absolute() / expanded(word))
                if isinstance(word, str) and word.startswith(starts)
                else word
                for word in words
            ]
    return anchored
