"""Where an agent's programs run: no network, no credential, and nothing of this machine but its tools."""

from xolo.sandbox.mount import Mount, Port
from xolo.sandbox.sandbox import Sandbox
from xolo.sandbox.trial import error_from, require

__all__ = ["Mount", "Port", "Sandbox", "error_from", "require"]
