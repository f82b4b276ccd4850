"""The table of implementations, and the layout that is written from it."""

import re

import pytest
from matrix import targets

from anyring import backends, bootstrap, includes, schemes, tree, workspace
from anyring.errors import Failure
from anyring.platforms import PLATFORMS
from anyring.runners import implementations, library, platforms
from anyring.runners.build import Build
from anyring.runners.implementations import own
from anyring.schemes import SCHEMES

ROOT = workspace.root()
# A function's body, at the left margin. All that a header may define is static.
DEFINITION = re.compile(r"^(?!static|INLINE|SPECIALISED|typedef|#)\w[^;=(){}]*\([^;{}]*\) \{", re.M)


def test_no_header_defines_an_external_function():
    assert DEFINITION.search("void pack(uint8_t *out,\n          int width) {\n}")
    headers = [path for folder in ("src", "common") for path in (ROOT / folder).rglob("*.h")]
    assert [path for path in headers if DEFINITION.search(path.read_text())] == []


def test_a_directory_holds_only_what_its_build_uses():
    for each in own():
        texts = {path.name: path.read_text() for path in each.directory.iterdir()}
        assert includes.used(texts) == set(texts), each
    assert includes.used({"a.c": '#include "b.h"', "b.h": "", "c.h": ""}) == {"a.c", "b.h"}


def test_every_source_serves_some_implementation():
    linked = {path.resolve() for each in own() for path in each.directory.iterdir()}
    assert [path for path in (ROOT / "src").rglob("*.[chS]") if path.resolve() not in linked] == []


def test_a_row_that_omits_a_missing_file_or_reuses_a_name_is_refused(monkeypatch):
    row = backends.Backend("saber", "m4", backends.NEON, omits=("nothing.c",))
    monkeypatch.setattr(backends, "BACKENDS", [*backends.BACKENDS, row])
    with pytest.raises(ValueError, match="omits nothing.c"):
        tree.implementation_files(SCHEMES["saber"], "m4")
    with pytest.raises(ValueError, match="m4 stands for two instruction sets"):
        tree.make_table()


def test_what_a_table_does_not_know_is_refused():
    for ask in (Build, own()[0].runs_on):
        with pytest.raises(Failure, match='no platform "esp32", only sim, host'):
            ask("esp32")
    with pytest.raises(Failure, match='no implementation is called "rvv"'):
        library.home_platform("rvv")


def test_each_platform_has_a_row_and_a_folder():
    assert {path.parent.name for path in ROOT.glob("hal/*/platform.mk")} == set(PLATFORMS)


@pytest.mark.parametrize("module", [bootstrap, schemes, tree, implementations, library, platforms])
def test_a_public_module_lists_its_names(module):
    assert module.__all__ and all(hasattr(module, name) for name in module.__all__)


def test_tests_select_by_instruction_set_and_take_both_kinds():
    chosen = [each.values[0] for each in targets("m4").args[1]]
    assert {"saber/m4", "ml-kem-512/m4stack", "ml-dsa-87/m4stack"} <= set(chosen)
    with pytest.raises(AssertionError, match="not by name"):
        targets("m4stack")
