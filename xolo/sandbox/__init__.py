"""Where an agent's programs run: no network, no credential, and nothing of this machine but its tools."""

from xolo.sandbox.mount import Mount
from xolo.sandbox.sandbox import Sandbox, error_from, require

__all__ = ["Mount", "Sandbox", "error_from", "require"]
