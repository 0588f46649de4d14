"""Parts of scripts for the loopback server, in Claude Code's own calls, and what they cost."""

import re

from msgspec.structs import replace

from tests.loopback import Reply, call
from xolo.pricing.cost import price, usage_from


def served(server, *, cut=False):
    cost = price(usage_from(response["model"], response) for response in server.served)
    return replace(cost, lower_bound=cut)


def bash(command):
    return call("Bash", command=command)


def write(name, content="Written."):
    return call("Write", file_path=f"/workspace/{name}", content=content)


def delegate(subagent="general-purpose"):
    return call("Agent", subagent_type=subagent, description="Check", prompt="Check the books.")


def draft(plan, *then):
    """Writes the plan to the file that the program named."""

    def reply(request):
        file = re.search(r"/[\w./-]+/plans/[\w.-]+\.md", request.text)[0]
        return Reply(call("Write", file_path=file, content=plan), *then)

    return reply


def submit_plan(plan):
    return [draft(plan), Reply(call("ExitPlanMode"))]
