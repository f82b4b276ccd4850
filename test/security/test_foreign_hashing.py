"""The wipe must reach as deep as pqm4's hashing goes, which `export pqm4 --check` tests."""

import os
from pathlib import Path

import pytest
from matrix import targets

from anyring import backends, workspace
from anyring.errors import Failure
from anyring.runners.export import pqm4
from anyring.runners.implementations import find

PQM4 = os.environ.get("PQM4")  # a checkout, with its submodules
DEEPER = "volatile uint8_t spill[%d]; spill[0] = in[0]; (void)spill[0];\n    uint64_t state["


def stand_in(tree, frame_bytes):
    """Our own hashing where pqm4 has its, with a deeper frame that holds a byte of the input."""
    common = tree / "mupq/common"
    common.mkdir(parents=True)
    files = backends.files_in(workspace.root(), backends.PORTABLE.hashing_folders)
    for name in ("fips202.c", "fips202.h", "keccakf1600.c", "keccakf1600.h"):
        text = files[name].read_text().replace('#include "symmetric.h"', "")
        text = text.replace('#include "symmetric_words.h"', files["symmetric_words.h"].read_text())
        if name == "fips202.c":
            text = text.replace("uint64_t state[", DEEPER % frame_bytes)
        plain_names = "#define SYMMETRIC_NAMESPACE(name) name\n#define PROFILED(...) __VA_ARGS__\n"
        (common / name).write_text(f"{plain_names}#define SYMMETRIC_INLINE static inline\n{text}")
    return tree


def test_hashing_that_outgrows_the_wipe_is_caught(tmp_path):
    pqm4.check_wipe(stand_in(tmp_path / "shallow", 1), find("ml-kem-512/ref"), 600)
    with pytest.raises(Failure, match="left on the stack"):
        pqm4.check_wipe(stand_in(tmp_path / "deep", 20_000), find("ml-kem-512/ref"), 600)


@pytest.mark.full
@pytest.mark.verify("stack")
@pytest.mark.skipif(not PQM4, reason="set PQM4 to a checkout of pqm4, to try its own hashing")
@targets("ref", "m4")
def test_the_wipe_covers_pqm4s_own_hashing(target):
    assert (Path(PQM4) / "mupq/common/fips202.c").exists()
    pqm4.check_wipe(Path(PQM4), find(target), 600)
