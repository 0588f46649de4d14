"""What the proxy needs to know of a request. Any command in the sandbox can send one."""

from typing import Any

from msgspec import Struct

# Anthropic defines some tools, such as "bash_20250124", that the program itself runs.
_RUN_BY_THE_PROGRAM = ("custom", "bash_2", "text_editor_2", "memory_2", "computer_2")


class _Tool(Struct):
    type: str | None = None
    eager_input_streaming: bool | None = None


class _Turn(Struct):
    role: str = "user"
    content: Any = None


class Request(Struct):
    model: str = ""
    stream: bool = False
    system: Any = None
    messages: list[_Turn] = []
    tools: list[_Tool] = []
    mcp_servers: list[Any] = []

    @property
    def is_answered_steadily(self) -> bool:
        """Otherwise the API is silent until it has written a whole response, or a tool's whole input."""
        return self.stream and all(tool.eager_input_streaming for tool in self.tools)

    @property
    def contacts_other_hosts(self) -> bool:
        """Whether it would have the API contact another host on the sandbox's behalf."""
        server_tools = any(tool.type and not tool.type.startswith(_RUN_BY_THE_PROGRAM) for tool in self.tools)
        return server_tools or bool(self.mcp_servers) or any(_has_url(turn.content) for turn in self.messages)


def _has_url(content: Any) -> bool:
    match content:
        case list():
            return any(map(_has_url, content))
        case {"type": "url"}:
            return True
        case dict():
            return _has_url(content.get("content")) or _has_url(content.get("source"))
    return False
