"""The calls that the model can make, under Claude Code's names, so that one settings file governs both."""

import functools
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field

from xolo.agents.api.prompts import descriptions
from xolo.provider.stream import Block

NonEmpty = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]


class ToolError(Exception):
    """A call could not be carried out. The message goes back to the model as its result."""


class Read(Struct):
    file_path: NonEmpty
    offset: Count = 1
    limit: Annotated[int, Meta(ge=1)] = 2000


class Glob(Struct):
    pattern: NonEmpty
    path: str = "."


class Grep(Struct):
    pattern: NonEmpty
    path: str = "."
    glob: str = "*"
    output_mode: Literal["content", "files_with_matches", "count"] = "content"
    ignore_case: bool = field(default=False, name="-i")
    context: Count = field(default=0, name="-C")


class Write(Struct):
    file_path: NonEmpty
    content: str


class Edit(Struct):
    file_path: NonEmpty
    old_string: NonEmpty
    new_string: str
    replace_all: bool = False


class Bash(Struct):
    command: NonEmpty
    timeout: Annotated[int, Meta(ge=1)] = 120_000


class ExitPlanMode(Struct):
    plan: NonEmpty


Action = Read | Glob | Grep | Write | Edit | Bash
TOOLS: dict[str, type[Action | ExitPlanMode]] = {t.__name__: t for t in (*get_args(Action), ExitPlanMode)}


def parse(block: Block, malformed: str | None) -> Action | ExitPlanMode:
    """Validates a `tool_use` block. `malformed` is its raw input, if that was not valid JSON."""
    name = block["name"]
    if name not in TOOLS:
        raise ToolError(f"There is no tool named {name}.")
    if malformed is not None:
        raise ToolError(f"The input of {name} is not a valid JSON object: {malformed[:200]}")
    given = {key: value for key, value in block["input"].items() if value is not None}
    if any(isinstance(value, str) and "\0" in value for value in given.values()):
        raise ToolError(f"The input of {name} holds a NUL character.")
    try:
        return msgspec.convert(given, TOOLS[name], strict=False)
    except msgspec.ValidationError as error:
        raise ToolError(f"The input of {name} is wrong: {error}.") from error


@functools.cache
def definition(name: str) -> dict[str, Any]:
    """The tool as the API describes it to the model."""
    schema, words = msgspec.json.schema(TOOLS[name])["$defs"][name], descriptions(name)
    for argument, rules in schema["properties"].items():
        rules["description"] = words[argument]
    return {
        "name": name,
        "description": words["description"],
        "input_schema": schema,
        "eager_input_streaming": True,  # or the API is silent until all of a long report is written
    }
