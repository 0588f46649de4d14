"""Deletes one condition of the reader at a time, and counts how often the corpus notices.

python -m benchmarks.deletions [--sample 100] [--seed 1]

A condition is an operand of `and` or `or`, a filter of a comprehension, or the test of an `if`. Each is given
a switch as its module is loaded, so that one process can try them all.
"""

import ast
import builtins
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

import click

GRADING = Path(__file__).parents[1] / "xolo" / "grading"
READER = ("text", "claims", "rules", "revenue.py")

conditions: list[str] = []
deleted: set[int] = set()
decided: set[int] = set()
"""The conditions whose value has been other than the one that deleting them gives."""


def switch(number: int, value: Any, neutral: bool) -> Any:
    if bool(value) != neutral:
        decided.add(number)
    return neutral if number in deleted else value


class Switches(ast.NodeTransformer):
    def __init__(self, path: Path) -> None:
        self._name = path.relative_to(GRADING)

    def _switched(self, node: ast.expr, neutral: bool) -> ast.expr:
        text = ast.unparse(node)
        self.visit(node)
        if isinstance(node, ast.BoolOp):
            return node
        conditions.append(f"{self._name}:{node.lineno} {text}")
        arguments = [ast.Constant(len(conditions) - 1), node, ast.Constant(neutral)]
        return ast.Call(ast.Name("__switch__", ast.Load()), arguments, [])

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.BoolOp:
        node.values = [self._switched(value, isinstance(node.op, ast.And)) for value in node.values]
        return node

    def visit_If(self, node: ast.If) -> ast.If:
        node.test = self._switched(node.test, False)
        node.body, node.orelse = ([self.visit(each) for each in part] for part in (node.body, node.orelse))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        node.iter, node.ifs = self.visit(node.iter), [self._switched(test, True) for test in node.ifs]
        return node


def install_switches() -> None:
    load = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = Path(loader.path).resolve()
        if not any(path.is_relative_to(GRADING / part) for part in READER):
            return load(loader, name)
        tree = Switches(path).visit(ast.parse(path.read_text("utf-8")))
        return compile(ast.fix_missing_locations(tree), path, "exec")

    builtins.__switch__ = switch
    SourceFileLoader.get_code = get_code


def checks() -> Iterator[tuple[int, Callable[[], object]]]:
    """What the tests assert of each case and each piece of labelled work, with its size."""
    from benchmarks.agreement import disagreements
    from benchmarks.cases import cases
    from benchmarks.corpus import CORPUS, labelled_work
    from xolo.grading.grader import grade

    yield from ((len(case.text), case.result) for case in cases())
    for labels in sorted(CORPUS.glob("*/labels.jsonl")):
        for each in labelled_work(labels.parent):
            size = sum(file.stat().st_size for file in each.files)
            yield size, lambda e=each: list(disagreements(grade(e.work, e.key), e.label))


def forget_cached_results() -> None:
    from xolo.grading.text import records, vocabulary

    records._latest.clear()
    vocabulary.vocabulary.cache_clear()


def is_noticed(number: int, relevant: list[tuple[Callable[[], object], object]], rebuild: bool) -> bool:
    deleted.add(number)
    try:
        if rebuild:
            forget_cached_results()
        return any(check() != expected for check, expected in relevant)
    except Exception:
        return True
    finally:
        deleted.clear()
        if rebuild:
            forget_cached_results()


@click.command()
@click.option("--sample", default=100, help="How many conditions to try. 0 tries all.")
@click.option("--seed", default=1)
@click.option("--largest", default=10**9, help="Leave out work of more bytes, to be quick.")
@click.option("--only", default="", help="Try only conditions in files whose path holds this.")
def main(sample: int, seed: int, largest: int, only: str) -> None:
    install_switches()
    everything, relevant = [], defaultdict(list)
    for _, check in sorted((each for each in checks() if each[0] <= largest), key=lambda each: each[0]):
        decided.clear()
        everything.append((check, check()))
        for number in decided:
            relevant[number].append(everything[-1])
    numbers = [
        n for n, text in enumerate(conditions) if any(part in text.split(":")[0] for part in only.split(","))
    ]
    chosen = sorted(random.Random(seed).sample(numbers, sample)) if sample else numbers
    unnoticed = 0
    for number in chosen:
        # What these modules compute is kept between grades, so it is made again and every check is relevant.
        is_cached = any(
            name in conditions[number]
            for name in ("records.py", "vocabulary.py", "phrases.py", "subjects.py", "clues.py")
        )
        if not is_noticed(number, everything if is_cached else relevant[number], is_cached):
            unnoticed += 1
            click.echo(conditions[number])
    click.echo(
        f"{len(chosen) - unnoticed} of {len(chosen)} deletions were noticed, of {len(numbers)} conditions"
    )


if __name__ == "__main__":
    sys.exit(main())
