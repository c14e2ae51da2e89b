"""Imports point one way, and the heavy ones wait until they are needed."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

import litrank
from litrank.api import late

LEVELS = [
    "base configs",
    "ingesting",
    "terms",
    "indexing",
    "ranking linking",
    "report",
    "provenance",
    "open_index",
    "api",
    "web assistants",
    "commands",
]
BELOW = {
    room: set(" ".join(LEVELS[:height]).split())
    for height, rooms in enumerate(LEVELS)
    for room in rooms.split()
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for room in BELOW
    for path in (ROOT / "litrank" / room).rglob("*.py")
}


def imports_of(module):
    """The modules of litrank that it imports anywhere, even for its annotations."""
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level
            parts = (f"{node.module}.{alias.name}" for alias in node.names)
            names = [part if part in MODULES else node.module for part in parts]
        yield from (name for name in names if name.split(".")[0] == "litrank")


def test_every_folder_has_its_level():
    folders = {path.parent.name for path in (ROOT / "litrank").glob("*/__init__.py")}
    assert folders == BELOW.keys()


@pytest.mark.parametrize("room", BELOW)
def test_imports_point_down(room):
    own = [module for module in MODULES if module.split(".")[1] == room]
    used = {(*name.split("."), "top")[1] for module in own for name in imports_of(module)}
    # The commands are made from the package's public functions.
    assert used <= BELOW[room] | {room} | ({"top"} if room == "commands" else set())


def test_imports_form_no_circle():
    order = TopologicalSorter({module: set(imports_of(module)) for module in MODULES})
    assert set(order.static_order()) >= MODULES.keys()


def test_only_one_folder_touches_java():
    sealed = {f"litrank.indexing.lucene.{name}" for name in ("jvm", "handles")}
    users = {module for module in MODULES if sealed & set(imports_of(module))}
    outside = {module for module in users if ".lucene." not in module}
    assert users > outside
    for module in outside:  # These may start Java, and no more.
        assert not re.search(
            r"import .*\b(Java|java|lucene|using_lucene)\b", MODULES[module].read_text()
        )


@pytest.mark.parametrize("room", sorted(BELOW["api"]))
def test_rooms_name_no_flags(room):
    paths = [path for path in (ROOT / "litrank" / room).rglob("*.py") if path.name != "flags.py"]
    trees = [ast.parse(path.read_bytes()) for path in paths]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    documentation = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    texts = [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and id(node) not in documentation
    ]
    assert not [text for text in texts if type(text) is str and re.search(r"(^| )--[a-z]", text)]


def test_no_function_shares_its_name_with_a_package():
    assert not set(litrank.__all__) & BELOW.keys()
    functions = {name: getattr(litrank, name) for name in litrank.__all__ if name[0].islower()}
    assert all(function.__name__ == name for name, function in functions.items())


def test_the_late_modules_are_those_that_their_annotations_name():
    for name in imports_of("litrank.api.late"):
        assert getattr(late, name.rpartition(".")[2]).__name__ == name


def test_help_loads_nothing_heavy():
    script = "import sys, litrank.commands.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {
        "numpy",
        "pandas",
        "scipy",
        "jnius",
        "lxml",
        "matplotlib",
        "rich",
        "fastapi",
        "mcp",
    } & set(loaded)
