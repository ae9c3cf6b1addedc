PYTHON ?= python3
BIN = .venv/bin
LAYOUT = .layout_cache

.PHONY: run test lint

run: .venv/installed
	$(BIN)/wordlab app $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy cannot follow wordlab's extended __path__, so it gets the wheel's layout, made of links.
	rm -rf $(LAYOUT) && mkdir -p $(LAYOUT)/wordlab
	ln -s "$(CURDIR)"/wordlab/*.py "$(CURDIR)/engine" "$(CURDIR)/pages" $(LAYOUT)/wordlab
	$(BIN)/mypy

.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install $(PIP_FLAGS) -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install $(PIP_FLAGS) -r requirements-dev.txt
	touch $@
