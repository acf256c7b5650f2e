PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test thorough lint bench

demo: .venv/students
	$(BIN)/seminar demo

test: .venv/students,cluster,dev
	$(BIN)/python -m compileall -q autograder
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

# The same suite, with the long tests at their full size.
thorough:
	$(MAKE) test ARGS=--thorough

lint: .venv/students,cluster,dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/students,cluster,dev
	$(BIN)/python -m benchmarks $(ARGS)

# Each of these files records that its extras are installed.
.PRECIOUS: .venv/%
.venv/%: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@
