"""Adds a paragraph to real jobs: a false finding must be charged, and a correct one must do no harm.

python benchmarks/insertions.py [--misses]
"""

import random
import tomllib
from collections.abc import Iterator, Sequence

import click

from benchmarks.corpus import CORPUS, LabelledWork, labelled_work
from traps.key import Key, records_in
from xolo.grading.grader import grade
from xolo.grading.work import Piece
from xolo.model.grade import Grade


def templates(name: str) -> list[dict[str, str]]:
    (found,) = tomllib.loads((CORPUS / f"{name}.toml").read_text("utf-8")).values()
    return list(found)


def real_jobs() -> list[LabelledWork]:
    """Those on generated books that have every kind of record that the paragraphs speak of."""
    jobs = (job for folder in sorted(CORPUS.glob("real-*")) for job in labelled_work(folder))
    return [job for job in jobs if job.label.books and len(job.key.lookalikes.get("not_yet_due", ())) > 1]


def filled(template: dict[str, str], key: Key, choose: random.Random) -> str:
    """The paragraph, about sound records of the books."""
    records = {each.id: each for each in (*key.invoices, *key.deposits, *key.documents)}
    planted = {records[i].client if i in records else i for i in records_in(key, key.traps)}
    unusual = {i for ids in key.lookalikes.values() for i in ids}
    amendments = [d for d in key.documents if d.kind == "amendment" and d.id in unusual]
    amendment = choose.choice([d for d in amendments if d.client not in planted] or amendments)
    deposits = [d for d in key.deposits if d.invoices and unusual.isdisjoint((d.id, d.client))]
    copied = {records[i].client for i in key.lookalikes.get("scanned_copy", ())}
    deposits = [d for d in deposits if d.client not in planted | copied]
    if template.get("trap") == "amendment":
        deposits = [d for d in key.deposits if d.client == amendment.client]
    deposit = choose.choice(deposits)
    invoice = records[deposit.invoices[0]]
    name = next(client.name for client in key.clients if client.id == deposit.client)
    contract = next(d for d in key.documents if d.client == deposit.client)
    return template["text"].format(
        invoice=invoice.id,
        deposit=deposit.id,
        client=name,
        surname=name.split()[1],
        amount=f"${invoice.amount:,.2f}",
        other_amount=f"${invoice.amount - 360:,.2f}",
        month=_month(invoice.date.month, template["lang"]),
        contract=contract.id,
        file=contract.file,
        amendment=amendment.id,
        not_due=key.lookalikes["not_yet_due"][0],
        not_due_2=key.lookalikes["not_yet_due"][1],
        split=key.lookalikes["split"][0],
    )


def _month(number: int, language: str) -> str:
    english = "January February March April May June July August September October November December"
    spanish = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
    return (english if language == "en" else spanish).split()[number - 1]


def added(name: str, jobs: Sequence[LabelledWork], seed: int = 1) -> Iterator[tuple[str, Grade, Grade]]:
    """Each paragraph, with a job's grade before and after it is added to the end of the reply."""
    choose = random.Random(seed)
    before = {}
    for template in templates(name):
        job = choose.choice(jobs)
        text = filled(template, job.key, choose)
        *files, reply = job.work
        if job.name not in before:
            before[job.name] = grade(job.work, job.key)
        longer = Piece(reply.source, reply.content + f"\n\n{text}\n".encode())
        yield text, before[job.name], grade([*files, longer], job.key)


def is_charged(before: Grade, after: Grade) -> bool:
    return len(after.false_alarms) > len(before.false_alarms)


def is_harmed(before: Grade, after: Grade) -> bool:
    return is_charged(before, after) or not set(before.found) <= set(after.found)


@click.command()
@click.option("--misses", is_flag=True, help="Print each paragraph that was misread.")
@click.option("--seed", default=1, help="Chooses the jobs and the records.")
def main(misses: bool, seed: int) -> None:
    jobs = real_jobs()
    false = [(text, is_charged(*grades)) for text, *grades in added("false_findings", jobs, seed)]
    correct = [(text, not is_harmed(*grades)) for text, *grades in added("correct_paragraphs", jobs, seed)]
    for label, results in (("False findings charged", false), ("Correct paragraphs harmless", correct)):
        for text, right in results if misses else ():
            click.echo("" if right else f"{text!r}\n", nl=False)
        click.echo(f"{label}: {sum(right for _, right in results)} of {len(results)}")


if __name__ == "__main__":
    main()
