import json
from decimal import Decimal

import pytest

from tests.sessions.writing import Clock, Session
from traps.recipe import Recipe
from xolo.inputs.workspace import make_workspace
from xolo.store.runs import Store


class WorkspaceByHand:
    """A workspace, and sentences that each find one of its traps."""

    def __init__(self, folder, xolo, seed=1):
        self.folder, key, _ = make_workspace(Recipe(seed=seed), store=Store().folder, folder=folder)
        self.xolo, self.clock, self.invoice = xolo, Clock(), key.traps["duplicate"].invoice
        self.twice = f"Invoice {self.invoice} was collected twice.\n"
        self.dollars = f"Invoice {key.traps['currency'].invoice} was paid in US dollars.\n"

    def session(self, prompt="Reconcile the books.", cwd=None, **where):
        return Session(cwd or self.folder, self.clock, **where).user(prompt)

    def score(self, *options):
        outcome = self.xolo("score", self.folder, "--json", *options)
        assert outcome.exit_code == 0, outcome.stderr
        return json.loads(outcome.stdout, parse_float=Decimal)

    def found(self, number=None):
        return sorted(self.score(*(["--session", number] if number else []))["found"])

    def pointed(self):
        return list(Store().load(self.score()["id"]).pointed)


@pytest.fixture
def books(tmp_path, xolo):
    return WorkspaceByHand(tmp_path / "mis libros ñ", xolo)
