"""Imports point one way, and the heavy ones wait until they are needed."""

import ast
import re
import subprocess
import sys

import pytest
from conftest import ROOT

LEVELS = [["base"], ["ingest"], ["terms"], ["index"], ["rank", "link"], ["report"], ["web"]]
BELOW = {
    room: {lower for level in LEVELS[:height] for lower in level}
    for height, rooms in enumerate(LEVELS)
    for room in rooms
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


@pytest.mark.parametrize("layer", BELOW)
def test_rooms_name_no_flags(layer):
    trees = [ast.parse(path.read_bytes()) for path in (ROOT / layer).rglob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    documentation = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    texts = [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and id(node) not in documentation
    ]
    assert not [text for text in texts if type(text) is str and re.search(r"(^| )--[a-z]", text)]


def test_every_module_can_be_imported_under_another_name():
    rooms = [room for room in (ROOT / "litrank").iterdir() if (room / "__init__.py").exists()]
    paths = [path.relative_to(ROOT) for room in rooms for path in room.rglob("[!_]*.py")]
    names = [".".join(path.with_suffix("").parts) for path in paths]
    assert "litrank.ranking.statistics" in names
    lines = [f"import {name} as z; assert z.__name__ == '{name}'" for name in names]
    lines.append("import litrank; assert callable(litrank.rank) and callable(litrank.index)")
    subprocess.run([sys.executable, "-c", "\n".join(lines)], check=True)


def test_help_loads_nothing_heavy():
    script = "import sys, litrank.commands.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "scipy", "jnius", "lxml", "matplotlib", "rich", "fastapi"} & set(
        loaded
    )
