"""An agent for tests of sweeps. Its brief is a script, one action a line, and no model takes part.

Every response costs one cent, and is first written to the file named by TILL: the seller's own record.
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
NAME = "tests.runs.spender:Spender"


class Spender:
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
        with Path(os.environ["TILL"]).open("a", encoding="utf-8") as till:
            till.write(f"{task.job.spec.identity}\n")
        task.recorder.charge(Usage(model=model or "claude-sonnet-5-6", output=1000))

    def sleep(self, task, seconds):
        time.sleep(float(seconds))

    def wait_for(self, task, path):
        while not Path(path).exists():
            task.recorder.check()
            time.sleep(0.01)

    def fail_once(self, task, seeds):
        scar = Path(os.environ["TILL"]).with_name(task.job.spec.identity)
        if str(task.job.spec.books.seed) in seeds.split() and not scar.exists():
            scar.touch()
            raise Stop("api_error", "The service is down.")

    def python(self, task, code):
        exec(code, {"task": task, "workspace": task.workspace, "os": os, "Step": Step, "Stop": Stop})


if __name__ == "__main__":
    from xolo.cli.main import main

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
    AGENTS["spender"] = NAME
    main()
