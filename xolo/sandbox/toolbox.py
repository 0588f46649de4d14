"""What a sandbox offers besides the system's programs: this Python, some packages, Tesseract and Poppler.

Packages are picked one by one, because the folder that holds them may hold Xolo too.
"""

import functools
import shutil
import site
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import generator
import traps
from xolo.files.places import data_folder

PACKAGES = ("pandas", "pdfplumber", "pytesseract", "openpyxl")
PROGRAMS = ("tesseract", "pdfinfo", "pdftoppm", "pdftotext")
MARKER = Path(__file__).with_name("pyvenv.cfg")
"""Makes a folder a virtual environment."""


def interpreter() -> Path:
    """The base Python executable, not a virtual environment's link to it or copy of it."""
    name = f"python{sys.version_info.major}.{sys.version_info.minor}"
    base = Path(sys.base_exec_prefix, "bin", name)
    return (base if base.exists() else Path(sys.executable)).resolve()


def programs() -> dict[str, Path]:
    """Those of PROGRAMS that are installed, each with its real path."""
    return {name: Path(found).resolve() for name in PROGRAMS if (found := shutil.which(name))}


def bytecode(scratch: str) -> dict[str, str]:
    """Variables that keep bytecode out of the workspace.

    uv installs none, and packages are read-only: without a cache, each command would compile pandas again.
    """
    if all((path / "core/__pycache__").is_dir() for path in packages() if path.name == "pandas"):
        return {"PYTHONDONTWRITEBYTECODE": "1"}
    return {"PYTHONPYCACHEPREFIX": f"{scratch}/.pycache"}


def environment() -> dict[str, Path]:
    """A virtual environment of only PACKAGES: each path in it, with the real path to link there."""
    return {MARKER.name: MARKER} | {f"{site_packages()}/{path.name}": path for path in packages()}


def site_packages() -> str:
    """Where the packages go in that environment."""
    return sysconfig.get_path("purelib", "posix_venv", {"base": "."})


@functools.cache
def packages() -> list[Path]:
    """The top-level files and folders of PACKAGES and of all that they require."""
    # Each mount costs time at every start, and none of these packages needs its metadata.
    return [path for path in installed_files(*PACKAGES) if path.suffix != ".dist-info"]


@functools.cache
def installed_files(*distributions: str) -> list[Path]:
    """The top-level files and folders of these packages and of all that they require."""
    found: set[Path] = set()
    seen, wanted = set(), list(distributions)
    while wanted:
        if (name := wanted.pop()) in seen:
            continue
        seen.add(name)
        distribution = metadata.distribution(name)
        listed = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or name
        names = {line.partition(",")[0].partition("/")[0] for line in listed.splitlines()}
        found |= {Path(str(distribution.locate_file(n))) for n in names - {"", "..", "bin", "__pycache__"}}
        needs = map(Requirement, distribution.requires or ())
        wanted += [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    return sorted(path for path in found if path.exists())


def private_folders() -> list[Path]:
    """Folders that the sandbox must hide, even when they lie inside a mounted folder."""
    source = (
        Path(__file__).parents[2],
        *(Path(package.__path__[0]).parent for package in (traps, generator)),
    )
    installed = (*site.getsitepackages([sys.base_prefix]), site.getusersitepackages())
    folders = {path.resolve() for path in (*source, *map(Path, installed), data_folder(), Path.home())}
    return sorted(path for path in folders if path.is_dir())
