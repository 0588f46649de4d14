"""Writes the lean brief and harness, and the experiment that tests them against the whole."""

import hashlib
import json
import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from generator.errors import InputError
from xolo.files.places import expanded
from xolo.inputs.brief import bundled_briefs
from xolo.inputs.harness import bundled_harnesses, write_harness
from xolo.model.spec import Arm, names_own_agent
from xolo.reporting.ablation.ranking import Ablation
from xolo.reporting.destination import destination, save
from xolo.reporting.wording import phrase
from xolo.runs.ablation import AblationPlan

BRIEF, HARNESS, EXPERIMENT, CHART = "brief.md", "harness", "check.toml", "ablation.svg"
_FRESH_SEEDS = 30


def candidate_folder(out: Path, plan: AblationPlan) -> Path:
    """Checked before any run is paid for. An earlier candidate is replaced, unless it has been edited."""
    folder, arm = destination(out, ""), plan.experiment.arms[0]
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    if {expanded(arm.brief).resolve(), expanded(arm.harness).resolve()} & {folder / BRIEF, folder / HARNESS}:
        raise InputError(
            f"{folder} holds the brief or harness that is being tested. Give --out another folder."
        )
    taken = [name for name in (BRIEF, HARNESS, EXPERIMENT) if (folder / name).exists()]
    if taken and not (
        EXPERIMENT in taken and _fingerprint(folder).encode() in (folder / EXPERIMENT).read_bytes()
    ):
        raise InputError(
            f"That would replace your own {' and '.join(taken)} in {folder}. Give --out a new folder."
        )
    return folder


def with_candidate(ablation: Ablation, plan: AblationPlan, out: Path) -> Ablation:
    """Write the candidate and the chart. The result says where they are."""
    folder = candidate_folder(out, plan)
    unproven = [plan.instructions.tested[part.number - 1] for part in ablation.parts if not part.helps]
    brief, harness = plan.instructions.without(unproven)
    save(folder / BRIEF, f"{brief}\n")
    shutil.rmtree(folder / HARNESS, ignore_errors=True)
    write_harness(harness, folder / HARNESS)
    lean = {"name": "lean", "brief": BRIEF, "harness": HARNESS if harness else "bare"}
    save(folder / EXPERIMENT, _experiment(plan, lean, folder))
    check = shlex.join(["xolo", "compare", str(folder / EXPERIMENT)]) if unproven else None
    return with_chart(replace(ablation, out=str(folder), check=check), folder)


def with_chart(ablation: Ablation, folder: Path | None = None) -> Ablation:
    from xolo.reporting.ablation.chart import chart_of  # Matplotlib is slow to load

    path = folder / CHART if folder else destination(None, CHART)
    return replace(ablation, chart=str(save(path, chart_of(ablation))))


def _experiment(plan: AblationPlan, lean: Mapping[str, str], folder: Path) -> str:
    """Its seeds are new, since the books that chose the parts would overrate them."""
    experiment, usual = plan.experiment, msgspec.to_builtins(Arm())
    arm, last = msgspec.to_builtins(experiment.arms[0]), max(experiment.seeds)
    whole = {"name": "whole"}
    for field, bundled in (("brief", bundled_briefs()), ("harness", bundled_harnesses())):
        given = arm.pop(field)
        whole[field] = given if given in bundled else os.path.relpath(expanded(given).resolve(), folder)
    if names_own_agent(arm["agent"]):
        arm["agent"] = os.path.relpath(expanded(arm["agent"]).resolve(), folder)
    shared = {name: value for name, value in arm.items() if value != usual.get(name) and name != "name"}
    shared |= {name: getattr(experiment, name) for name in ("level", "lang", "traps", "invoices")}
    shared["seeds"] = f"{last + 1}-{last + _FRESH_SEEDS}"
    header = f"# {phrase('ablation', 'experiment_header')}\n"
    header += f"# Fingerprint of the lean files: {_fingerprint(folder)}\n\n"
    return header + "\n[[arms]]\n".join(map(_toml, (shared, whole, lean)))


def _toml(fields: Mapping[str, object]) -> str:
    """Strings, numbers and lists of strings are written alike in JSON and in TOML."""
    given = {name: value for name, value in fields.items() if value is not None}
    return "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in given.items())


def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in (folder / BRIEF, *sorted((folder / HARNESS).rglob("*"))):
        if path.is_file() and path.name != ".DS_Store":
            digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:12]
