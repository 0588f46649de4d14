from tests.agents.api.conftest import job, play, workspace
from tests.agents.claude_code.conftest import serve

__all__ = ["job", "play", "serve", "workspace"]
