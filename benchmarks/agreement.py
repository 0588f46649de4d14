"""How well the grader agrees with labelled work. corpus/README.md gives a folder's format.

python benchmarks/agreement.py FOLDER... [--misses]
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.corpus import Label, labelled_work
from xolo.grading.grader import grade
from xolo.model.grade import Grade


def counts_of(result: Grade, label: Label) -> Counter[str]:
    counts: Counter[str] = Counter(reports=1)
    for verdict in result.verdicts:
        truth = label.outcome(verdict.trap)
        said, is_found = verdict.outcome == "found", truth == "found"
        counts.update(verdicts=1, same=truth == verdict.outcome, agreed=said == is_found)
        counts.update(said=said, true=is_found, both=said and is_found)
    group = "alarmed" if label.false_alarms else "clean"
    counts.update({group: 1, f"{group} charged": bool(result.false_alarms)})
    if label.revenue:
        counts.update({"revenue": 1, "revenue agreed": result.revenue == label.revenue})
    return counts


def disagreements(result: Grade, label: Label) -> Iterator[str]:
    for verdict in result.verdicts:
        if verdict.outcome != (truth := label.outcome(verdict.trap)):
            yield f"{verdict.trap}: {verdict.outcome}, labelled {truth}"
    if bool(result.false_alarms) != bool(label.false_alarms):
        yield "false alarms: " + ("charged, labelled none" if result.false_alarms else "none, labelled some")
    if label.revenue and result.revenue != label.revenue:
        yield f"revenue: {result.revenue}, labelled {label.revenue}"


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--misses", is_flag=True, help="List each disagreement.")
def main(folders: tuple[Path, ...], misses: bool) -> None:
    for folder in folders:
        n: Counter[str] = Counter()
        for each in labelled_work(folder):
            result = grade(each.work, each.key)
            n.update(counts_of(result, each.label))
            for disagreement in disagreements(result, each.label) if misses else ():
                click.echo(f"{each.name} {disagreement}")
        click.echo(
            f"{folder}: {n['reports']} reports; found or not, {n['agreed']} of {n['verdicts']} verdicts "
            f"({n['agreed'] / n['verdicts']:.1%}), with partials {n['same'] / n['verdicts']:.1%}; "
            f"precision {n['both'] / n['said']:.1%}, recall {n['both'] / n['true']:.1%}; "
            f"false alarms charged to {n['clean charged']} of {n['clean']} without, "
            f"{n['alarmed charged']} of {n['alarmed']} with; "
            f"revenue {n['revenue agreed']} of {n['revenue']}"
        )


if __name__ == "__main__":
    main()
