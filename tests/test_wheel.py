"""The wheel, installed in an environment of its own and used outside the checkout."""

import ast
import json
import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.loopback import Loopback, Reply, call
from xolo.agents.own import command
from xolo.sandbox import toolbox

CHECKOUT = Path(__file__).parent.parent
PACKAGES = {"xolo", "traps", "generator"}


@pytest.fixture
def wheel(tmp_path):
    (path,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    return Path(path)


def test_the_wheel_holds_the_three_packages_and_all_that_is_bundled(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [path for path in (CHECKOUT / "evals").rglob("*.*") if path.suffix in (".md", ".json", ".toml")]

    assert {name.partition("/")[0] for name in names} == PACKAGES
    assert {f"xolo/bundled/{path.relative_to(CHECKOUT / 'evals').as_posix()}" for path in files} <= names


@pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")
def test_the_installed_wheel_runs_an_agent_that_has_its_tools_but_not_the_source(wheel, tmp_path):
    prefix = tmp_path / "mi instalación"
    venv.create(prefix, symlinks=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    # Dependencies are borrowed from this environment. Its own .pth file, to the checkout, is not followed.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)

    def xolo(*words, **env):
        line = [prefix / "bin/python", "-c", "from xolo.cli.main import main; main()", *words, "--json"]
        done = subprocess.run(line, cwd=tmp_path, env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    look = (
        f"python -c 'import {', '.join(toolbox.PACKAGES)}' && echo offered; "
        f"python -c 'import traps' 2>/dev/null || ls '{site}/traps' 2>/dev/null || echo hidden"
    )
    with Loopback([Reply(call("Bash", command=look)), "All is paid."]) as server:
        ran = xolo("run", "--agent", "api", "--brief", "thorough", "--harness", "memory", **server.env)
    assert ran["runs"][0]["status"] == "completed"
    assert server.requests[-1].results[0].split() == ["offered", "hidden"]

    xolo("data", "--out", "books", "--key", "keys/key.json")
    (tmp_path / "report.md").write_text("All is paid.", encoding="utf-8")
    assert xolo("grade", "report.md", "--key", "keys/key.json")["score"] == 0
    assert len(xolo("compare", "baselines", "--seeds", "1", "--dry-run")["runs"]) == 5
    xolo("report", "--out", "page.html")
    assert "thorough" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_what_is_declared_is_what_is_imported_and_all_of_it_is_pinned():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = _names(project["dependencies"] + extras["claude-code"] + extras["cluster"])
    modules = _imported() - PACKAGES - sys.stdlib_module_names | set(toolbox.PACKAGES)
    providers = packages_distributions()
    pins = (CHECKOUT / "constraints.txt").read_text(encoding="utf-8").splitlines()

    assert declared == _names([*(providers[module][0] for module in modules), *command.PACKAGES])
    assert declared <= _names(pin for pin in pins if not pin.startswith("#"))


def _names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def _imported():
    sources = (path.read_bytes() for package in PACKAGES for path in (CHECKOUT / package).rglob("*.py"))
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {name.partition(".")[0] for name in names}
