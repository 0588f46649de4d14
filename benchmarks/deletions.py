"""Deletes one condition of the reader at a time, and counts how often a test fails.

A condition is an operand of `and` or `or`, a filter of a comprehension, or the test of an `if`. Each is given
a switch as its module is loaded, so that one process can try them all.
"""

import ast
import builtins
import contextlib
import io
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

import click
import pytest

GRADING = Path(__file__).parents[1] / "xolo" / "grading"
READER = ("text", "claims", "rules", "revenue.py")

_BUILT_ONCE = ("text/records.py", "text/vocabulary.py", "text/phrases.py")
"""These build tables that serve every grade, so any check may notice a deletion in them."""
_TESTS = [f"tests/grading/test_{name}.py" for name in ("text", "reading", "explain", "files")]

Check = Callable[[], object]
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


def checks() -> Iterator[tuple[int, Check]]:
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


def forget_cached_results(*, vocabulary: bool = False) -> None:
    """A result that was kept from before a deletion would hide it."""
    for name, module in list(sys.modules.items()):
        if name.startswith("xolo.grading") and (vocabulary or not name.endswith(".vocabulary")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()
    if vocabulary:
        sys.modules["xolo.grading.text.records"]._latest.clear()


def is_noticed(number: int, relevant: list[tuple[Check, object]], tests: Sequence[str]) -> bool:
    is_built_once = conditions[number].startswith(_BUILT_ONCE)
    deleted.add(number)
    forget_cached_results(vocabulary=is_built_once)
    try:
        if any(check() != expected for check, expected in relevant):
            return True
        with contextlib.redirect_stdout(io.StringIO()):
            return (
                bool(tests)
                and pytest.main(["-x", "-p", "no:cacheprovider", *tests]) == pytest.ExitCode.TESTS_FAILED
            )
    except Exception:
        return True
    finally:
        deleted.clear()
        forget_cached_results(vocabulary=is_built_once)


@click.command(help=__doc__)
@click.option("--sample", default=100, help="How many conditions to try. 0 tries all.")
@click.option("--seed", default=1)
@click.option("--largest", default=10**9, help="Leave out labelled work of more bytes, to be quick.")
@click.option("--only", default=[""], multiple=True, help="Try only the files whose path starts so.")
@click.option("--tests", default=_TESTS, multiple=True, help="Tried on a deletion that the corpus misses.")
def main(sample: int, seed: int, largest: int, only: tuple[str, ...], tests: tuple[str, ...]) -> None:
    install_switches()
    everything, relevant = [], defaultdict(list)
    for _, check in sorted((each for each in checks() if each[0] <= largest), key=lambda each: each[0]):
        decided.clear()
        forget_cached_results()
        everything.append((check, check()))
        for number in decided:
            relevant[number].append(everything[-1])
    numbers = sorted(
        (n for n, text in enumerate(conditions) if text.startswith(only)), key=conditions.__getitem__
    )
    chosen = random.Random(seed).sample(numbers, sample) if sample else numbers
    unnoticed = 0
    for number in chosen:
        candidates = everything if conditions[number].startswith(_BUILT_ONCE) else relevant[number]
        if not is_noticed(number, candidates, list(filter(None, tests))):
            unnoticed += 1
            click.echo(conditions[number])
    click.echo(f"Tests failed for {len(chosen) - unnoticed} of {len(chosen)} deletions, of {len(numbers)}.")


if __name__ == "__main__":
    sys.exit(main())
