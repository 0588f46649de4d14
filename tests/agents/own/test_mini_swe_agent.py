"""The example with a program that we did not write. It is a large install, so it runs only on request:

MINI_SWE_AGENT=~/mini-swe-agent pytest tests/agents/own/test_mini_swe_agent.py
"""

import os
from pathlib import Path

import pytest

from tests.grading.writing import books
from tests.loopback import KEY, Reply, call, usage
from xolo.files.places import bundled

INSTALLED = os.environ.get("MINI_SWE_AGENT")


@pytest.mark.skipif(not INSTALLED, reason="MINI_SWE_AGENT does not name its virtual environment")
def test_mini_swe_agent_is_scored_and_metered(serve, runs, folder):
    finding = f"{books().traps['duplicate'].invoice} was paid twice."
    commands = ["ls data", f"echo {finding} > report.md", "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"]

    def script(request):
        mini = request.tools == ["bash"]
        return (
            Reply("Next.", call("bash", command=commands[request.turn]), usage=usage(1000, 100))
            if mini
            else "Done."
        )

    server = serve(script, key=KEY)
    example = (bundled("examples") / "mini-swe-agent.toml").read_text(encoding="utf-8")
    folder({"mini.toml": example.replace("~/mini-swe-agent", str(Path(INSTALLED).absolute()))})
    _, run = runs("compare", "mini.toml", "--seeds", 1)

    assert (run["status"], run["detail"]) == ("completed", "")
    assert (run["score"], run["model"], run["turns"], float(run["cost_usd"])) == (
        1,
        "claude-sonnet-5-6",
        3,
        0.009,
    )
    assert any("crm_invoices.csv" in result for request in server.requests for result in request.results)
