"""Imports point one way, and the heavy ones wait until they are needed."""

import ast
import subprocess
import sys

import pytest
from conftest import ROOT

BELOW = {
    "ingest": set(),
    "index": {"ingest"},
    "rank": {"ingest", "index"},
    "link": {"ingest", "index"},
    "report": {"ingest", "index", "rank", "link"},
}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "litrank" if node.level else node.module


@pytest.mark.parametrize("layer", BELOW)
def test_imports_point_down(layer):
    modules = {module for path in (ROOT / layer).rglob("*.py") for module in imported_modules(path)}
    used = {(*module.split("."), "")[1] for module in modules if module.split(".")[0] == "litrank"}
    assert used
    assert used <= BELOW[layer] | {layer}


def test_help_loads_nothing_heavy():
    script = "import sys, litrank.commands.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "scipy", "jnius", "lxml", "matplotlib", "rich"} & set(loaded)
