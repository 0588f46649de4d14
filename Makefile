# Each target sets up all that it needs. See docs/installing.md.
BIN := .venv/bin

.PHONY: demo data claude-code cluster test lint bench pins
.NOTPARALLEL:

demo:
	@scripts/setup tools || echo "Going on without them."
	@scripts/setup environment core
	@scripts/demo

# `make data SEED=7` repeats a set of books.
data:
	@scripts/setup environment core
	@scripts/setup shortcut
	@$(BIN)/xolo data $(if $(SEED),--seed "$$SEED")

claude-code cluster:
	@scripts/setup environment $@

test:
	@scripts/setup tools
	@scripts/setup environment dev
	@scripts/setup sandbox
	$(BIN)/pytest -q -n auto

lint:
	@scripts/setup environment dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench:
	@scripts/setup tools
	@scripts/setup environment bench
	@scripts/setup sandbox
	$(BIN)/python -m benchmarks.speed

# After a change to pyproject.toml's dependencies. It needs uv, and moves only the pins that must move.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make pins" --output-file constraints.txt
