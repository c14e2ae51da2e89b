PYTHON ?= python3
FOLDERS = configs index ingest link rank report

.PHONY: lint
# mypy cannot follow setuptools' package-dir mapping, so it checks a copy laid out as installed.
lint:
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed
	cp -Rp litrank build/typed/ && cp -Rp $(FOLDERS) build/typed/litrank/
	.venv/bin/mypy build/typed/litrank
