"""An agent for tests of sweeps. Its brief is a script, one action a line, and no model takes part.

Every response costs one cent, and is first written to the file named by PAYMENT_LOG, which Xolo never reads.
Run as a module, this is the `xolo` command with this agent in its catalogue.
"""

import os
import signal
import time
from decimal import Decimal
from pathlib import Path

from xolo.agents.catalogue import AGENTS
from xolo.model.recorder import Stop
from xolo.model.transcript import Step, Usage

CENT = Decimal("0.01")
NAME = "tests.runs.fake_agent:FakeAgent"


class FakeAgent:
    scripted = False

    def check(self, job):
        return []

    def run(self, task):
        task.recorder.add(Step("prompt", task.job.brief))
        for line in task.job.brief.splitlines():
            action, _, argument = line.partition(" ")
            getattr(self, action)(task, argument)
        task.recorder.add(Step("reply", "Nothing to report."))

    def pay(self, task, model):
        task.recorder.before_request()
        with Path(os.environ["PAYMENT_LOG"]).open("a", encoding="utf-8") as payment_log:
            payment_log.write(f"{task.job.spec.identity}\n")
        task.recorder.charge(Usage(model=model or "claude-sonnet-5-6", output=1000))

    def use_tool(self, task, _):
        task.recorder.add(Step("result", "Done."))

    def sleep(self, task, seconds):
        time.sleep(float(seconds))

    def wait_for(self, task, path):
        while not Path(path).exists():
            task.recorder.check()
            time.sleep(0.01)

    def fail_once(self, task, seeds):
        marker = Path(os.environ["PAYMENT_LOG"]).with_name(task.job.spec.identity)
        if str(task.job.spec.books.seed) in seeds.split() and not marker.exists():
            marker.touch()
            raise Stop("api_error", "The service is down.")

    def python(self, task, code):
        exec(code, {"task": task, "workspace": task.workspace, "os": os, "Step": Step, "Stop": Stop})


if __name__ == "__main__":
    from xolo.cli.main import main

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
    AGENTS["fake"] = NAME
    main()
