"""Dependencies point one way, in the whole package."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import anyring

PACKAGE = Path(anyring.__file__).parent
# A part may import itself and the parts of earlier rows. Parts of one row are strangers.
ROWS = [
    ["anyring"],  # its plain modules: errors, the tables, the tools
    ["generator.core", "simulator"],
    ["generator.plan", "generator.product"],
    ["generator.lower"],
    ["generator.targets"],  # what several targets share
    [f"generator.targets.{name}" for name in ("c", "m4", "avx2", "neon")],
    ["generator.targets.table"],
    ["generator.symmetric"],
    ["generator.prove"],
    ["generator"],
    ["generator.schemes", "headers"],
    ["tree"],
    ["runners"],
    ["commands"],
    ["__main__"],
]
RANKS = {part: rank for rank, row in enumerate(ROWS) for part in row}


def part_of(module):
    """The longest name in ROWS that the module's starts with."""
    name = module.removeprefix("anyring.") + "."
    return max((p for p in RANKS if name.startswith(p + ".")), key=len, default="anyring")


def imports(module, text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{base}.{alias.name}" for alias in node.names)


def wrong_imports(module, text):
    own = part_of(module)
    for name in imports(module, text):
        if name.startswith("anyring."):
            other = part_of(name)
            is_later = other != own and RANKS[other] >= RANKS[own]
            if is_later or (own.startswith("generator") and other == "simulator"):
                yield f"{module} imports {name}"


def test_every_import_points_down():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        wrong += wrong_imports(module, path.read_text())
    assert not wrong


def test_every_folder_has_a_row():
    parents = ("", "generator", "generator/targets")
    folders = [path.parent for each in parents for path in (PACKAGE / each).glob("*/__init__.py")]
    names = {".".join(folder.relative_to(PACKAGE).parts) for folder in folders}
    assert names - set(RANKS) == set()


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("generator.targets.neon.operations", "from anyring.generator.targets.avx2 import factors"),
        ("generator.targets.neon.operations", "from ..avx2.operations import LANES_16"),
        ("generator.targets.intrinsics", "import anyring.generator.targets.neon.operations"),
        ("generator.core.check", "from anyring.generator.targets import intrinsics"),
        ("generator.lower.ntt", "from anyring.generator.targets.m4 import simd"),
        ("generator.lower.vector_ntt", "from anyring.generator.targets import c_function"),
        ("generator.prove.binary", "from anyring.runners import library"),
        ("generator.core.report", "def f():\n    from anyring.runners import library"),
        ("generator.schemes.saber.m4", "from anyring.simulator.core import Core"),
        ("simulator.core", "from anyring.runners.build import Build"),
        ("runners.checks", "from anyring.commands import options"),
    ],
)
def test_a_planted_import_is_seen(module, line):
    assert list(wrong_imports(f"anyring.{module}", line))
