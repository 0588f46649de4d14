"""The data files that ship inside the packages."""

from functools import cache
from importlib.resources import files
from typing import TypeVar

import msgspec

from generator.errors import XoloError

Shape = TypeVar("Shape")


def resource(package: str, name: str, shape: type[Shape]) -> Shape:
    """A package's TOML file, checked against its type."""
    path = files(package) / name
    try:
        return msgspec.toml.decode(path.read_bytes(), type=shape)
    except FileNotFoundError as error:
        raise XoloError(f"The data file {path} is missing. Add it, or install Xolo again.") from error
    except msgspec.DecodeError as error:
        raise XoloError(f"The data file {path} has a mistake: {error}.") from error


@cache
def resource_text(package: str, name: str) -> str:
    """A package's text file, such as a script that runs in the sandbox."""
    return (files(package) / name).read_text(encoding="utf-8")
