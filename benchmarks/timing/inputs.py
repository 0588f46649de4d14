"""What is timed on: books of a fresh seed, and reports, sessions and stores made from them."""

import datetime
import itertools
import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import openpyxl
from msgspec.structs import replace

import xolo
from benchmarks.corpus import CORPUS, LabelledWork, labelled_work
from benchmarks.timing.episode import TURNS, USAGE, Episodes, Sample
from tests.grading.writing import sound_invoices
from tests.sessions.writing import Clock, Session, response
from traps.key import Key
from xolo.model.run import Evidence, Run
from xolo.store.build import build_run
from xolo.store.runs import Store

ARMS = 5


@dataclass
class Inputs:
    folder: Path
    first_seed: int
    seeds: int
    repeats: int
    rounds: range
    _samples: list[Sample] = field(default_factory=list)
    _stores: dict[int, Path] = field(default_factory=dict)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def samples(self, size: int) -> list[Sample]:
        """The books of that many seeds."""
        for seed in range(self.first_seed + len(self._samples), self.first_seed + size):
            workspace, store = xolo.generate(self.new_folder(), seed=seed), Store(self.new_folder())
            [run] = xolo.run(xolo.Arm(agent="auditor"), seeds=seed, store=store.folder)
            report = store.evidence(run).files["report.md"].decode()
            self._samples.append(Sample(workspace.folder, workspace.key, report))
        return self._samples[:size]

    @property
    def books(self) -> Sample:
        return self.samples(1)[0]

    def workbook(self, books: Sample, rows: int) -> Path:
        """The findings on one sheet, and a long listing of invoices on another. No two rows are alike."""
        workbook, path = openpyxl.Workbook(write_only=True), self.new_folder() / "report.xlsx"
        findings, listing = workbook.create_sheet("Findings"), workbook.create_sheet("Reconciliation")
        for line in books.report.splitlines():
            findings.append([line])
        listing.append(["Line", "Invoice", "Client", "Amount", "Status"])
        for number, cells in zip(range(rows), itertools.cycle(_sound_rows(books.key))):
            listing.append([number + 1, *cells])
        workbook.save(path)
        return path

    @cached_property
    def session(self) -> Path:
        """Work done by hand in the first workspace, as Claude Code would have recorded it."""
        session = Session(self.books.folder, Clock()).user("Reconcile the books.")
        for name in [name for name in self.books.key.sources if name.endswith(".csv")] * 5:
            session.read(name)
        return session.reply(two_pages(self.books)).path

    def long_session(self, megabytes: int) -> Path:
        """Short lines, which cost the most for their size: a response in three, then a tool's result."""
        path, text = self.new_folder() / "session.jsonl", [{"type": "text", "text": self.books.report[:600]}]
        result = {"type": "user", "message": {"role": "user", "content": self.books.report}}
        with path.open("w", encoding="utf-8") as file:
            while (written := file.tell()) < megabytes * 10**6:
                lines = [response(f"msg_{written}", USAGE, content=text)] * 3
                file.writelines(f"{json.dumps(line)}\n" for line in [*lines, result])
        return path

    def harness(self, rules: int) -> Path:
        """A CLAUDE.md of that many rules, and a skill for every tenth."""
        folder = self.new_folder()
        lines = [f"- Rule {number}: check each figure against its source.\n" for number in range(rules)]
        (folder / "CLAUDE.md").write_text("".join(lines), "utf-8")
        for number in range(0, rules, 10):
            (skill := folder / f".claude/skills/check-{number}").mkdir(parents=True)
            (skill / "SKILL.md").write_text("".join(lines[number : number + 10]), "utf-8")
        return folder

    def store(self, size: int) -> Path:
        """Holds that many ten-turn runs, in five arms."""
        if size not in self._stores:
            store = Store(self.new_folder())
            for number, (run, evidence, key) in zip(range(size), itertools.cycle(self._runs)):
                spec = replace(run.spec, repeat=number // len(self._runs) + 1)
                started = run.started - datetime.timedelta(minutes=number)
                store.save(replace(run, id=spec.identity, spec=spec, started=started), evidence, key)
            self._stores[size] = store.folder
        return self._stores[size]

    @cached_property
    def _runs(self) -> list[tuple[Run, Evidence, Key]]:
        """Real episodes. Each arm's report is cut shorter, so that there are misses to explain."""
        store, samples, made = Store(self.new_folder()), self.samples(3), []
        seeds = range(self.first_seed, self.first_seed + len(samples))
        with Episodes(samples, TURNS).server() as server, patch.dict(os.environ, server.env):
            runs = xolo.run(xolo.Arm(), seeds=seeds, store=store.folder)
        for run, arm in itertools.product(runs, range(ARMS)):
            evidence, key = store.evidence(run), store.key(run)
            reply = evidence.transcript.steps.pop()
            evidence.transcript.steps.append(replace(reply, text=reply.text.rsplit("\n\n", 2 * arm)[0]))
            spec = replace(run.spec, arm=replace(run.spec.arm, brief=f"brief-{arm}"), brief_hash=str(arm))
            made.append(
                (build_run(spec, run.status, evidence, key, started=run.started, seconds=60), evidence, key)
            )
        return made


def real_job() -> LabelledWork:
    """A model's memo and its workbook of 600 rows."""
    return next(job for job in labelled_work(CORPUS / "real-0") if job.name.endswith("clean-memo"))


def two_pages(books: Sample) -> str:
    """A page of findings, and a page that lists thirty invoices."""
    rows = [("Invoice", "Client", "Amount", "Status"), ["---"] * 4, *list(_sound_rows(books.key))[:30]]
    return books.report + "\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def _sound_rows(key: Key) -> Iterator[tuple[object, ...]]:
    names = {client.id: client.name for client in key.clients}
    for invoice in sound_invoices(key):
        yield invoice.id, names[invoice.client], invoice.amount, "Agrees with the bank statement"
