"""Claude Code behind the `Agent` protocol."""

import asyncio

from generator.errors import InputError
from xolo.agents.api.permissions import settings
from xolo.agents.claude_code.program import Program, inspect, installed, setup
from xolo.model.agent import Task
from xolo.model.harness_layout import SETTINGS
from xolo.model.spec import Job
from xolo.provider import endpoint
from xolo.provider.credentials import require_credential
from xolo.sandbox import Sandbox, require


class ClaudeCode:
    scripted = False

    def check(self, job: Job) -> list[str]:
        arm = job.spec.arm
        keys = settings.read_settings(job.harness).rest
        installed()
        require_credential()
        endpoint.base_url()
        require("Poppler", "socket")
        inspection = inspect(job.harness, arm)
        if inspection.faults:
            raise InputError(
                f"Claude Code would skip all or part of the harness's {SETTINGS}. Correct this:\n  "
                + "\n  ".join(inspection.faults)
            )
        if not inspection.in_mode:
            raise InputError(
                f"Claude Code will not run {arm.model} in {arm.mode} mode with this harness. "
                "Choose another --model or --mode."
            )
        left_out = [f"{SETTINGS}#{key}" for key in keys if key in setup().unhonoured]
        # When there is a CLAUDE.md, Claude Code loads AGENTS.md only if CLAUDE.md imports it.
        if {"AGENTS.md", "CLAUDE.md"} <= job.harness.keys() and b"AGENTS.md" not in job.harness["CLAUDE.md"]:
            left_out.append("AGENTS.md")
        return left_out

    def run(self, task: Task) -> None:
        # Imported late, so that `check` can report a missing SDK, or a system without Unix sockets.
        from xolo.agents.claude_code.session import ClaudeCodeSession
        from xolo.provider.proxy.relay import Relay
        from xolo.provider.proxy.server import Proxy

        arm, credential = task.job.spec.arm, require_credential()
        with Sandbox(task.workspace) as sandbox, Proxy(Relay(credential, task.recorder, arm)) as proxy:
            asyncio.run(ClaudeCodeSession(task, Program(sandbox, arm), proxy, credential).run())
