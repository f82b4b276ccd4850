"""The recipes of CONTRIBUTING.md work, with its own lines, in a copy of the tree."""

import re
import shutil
import sys
import textwrap

import pytest
from scripts import output_of

from anyring import workspace

pytestmark = [pytest.mark.full, pytest.mark.verify("recipes")]
ROOT = workspace.root()


def blocks_under(heading):
    section = (ROOT / "CONTRIBUTING.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [textwrap.dedent(text) for text in re.findall(r"```\w+\n(.*?) *```", section, re.S)]


def insert(path, text, before):
    head, found, tail = path.read_text().rpartition(before)
    assert found, path
    path.write_text(head + text + found + tail)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """With every recipe followed up to `make generate`."""
    copy = tmp_path_factory.mktemp("recipes") / "copy"
    skipped = shutil.ignore_patterns(".*", "build", "elf", "bin")
    shutil.copytree(ROOT, copy, symlinks=True, ignore=skipped)

    insert(copy / "anyring/backends.py", blocks_under("A back end")[0], '    Backend("lac", "avx2"')
    (copy / "src/schemes/lac/m4small").mkdir()
    shutil.copy(copy / "src/schemes/lac/ref/codeword.c", copy / "src/schemes/lac/m4small")

    row, of_the_model, _ = blocks_under("A parameter set")
    insert(copy / "anyring/schemes.py", row, '        Saber("firesaber"')
    insert(copy / "test/models/saber.py", of_the_model, '    "firesaber"')

    row, code = blocks_under("A function")
    insert(copy / "anyring/api.py", row, '    Function("crypto_sign_keypair",')
    insert(copy / "src/schemes/ml-kem/fips203.c", code, "#endif")

    board = shutil.copytree(copy / "hal/nucleo-l4r5zi", copy / "hal/myboard") / "platform.mk"
    board.write_text(board.read_text().replace("nucleo-l4r5zi", "myboard"))
    insert(copy / "anyring/platforms.py", blocks_under("A board")[0], "]\nPLATFORMS")
    run(copy, "make", "generate", f"PYTHON={sys.executable}")
    return copy


def run(copy, *command):
    return output_of(*command, cwd=copy, BUILD_DIR="build", PYTHONPATH=str(copy))


def python(copy, *arguments):
    return run(copy, sys.executable, *arguments)


def test_a_back_end(copy):
    replacement = copy / "src/schemes/lac/m4small/codeword.c"
    assert (copy / "crypto_kem/lac-128-v3a/m4small/codeword.c").resolve() == replacement
    assert "all 3 passed" in python(copy, "test.py", "lac-128-v3a/m4small")
    python(copy, "export.py", "plain", "out", "lac-128-v3a/m4small")
    assert (copy / "out/aes_table.S").exists()
    checks = python(copy, "-m", "pytest", "--collect-only", "-q", "--full", "-m", "verify")

    def covering(name):
        selected = (line for line in checks.splitlines() if re.search(rf"192-v3a/{name}\b", line))
        return {line.replace(f"/{name}", "") for line in selected}

    assert covering("m4small") >= covering("m4") != set()


def test_a_parameter_set(copy):
    python(copy, "-m", "anyring.bootstrap", "--develop", "test/store_vectors.py", "midsaber")
    assert "all 15 passed" in python(copy, "test.py", "midsaber")
    assert "nothing found" in python(copy, "-m", "anyring", "check", "midsaber/m4")


def test_a_function(copy):
    assert "(*pk_of)(" in (copy / "lib/anyring.h").read_text()
    python(copy, "export.py", "plain", "kem", "ml-kem-512/m4")
    assert "anyring_mlkem512_pk_of" in (copy / "kem/anyring_mlkem512.h").read_text()
    insert(copy / "test/security/test_every_function.py", "pk_of|", "kem_check_sk|")
    selected = "(no_secret_steers or overlap) and ml-kem-512/m4stack"
    assert " passed" in python(copy, "-m", "pytest", "-q", "-k", selected)


def test_a_board(copy):
    python(copy, "build_everything.py", "-p", "myboard", "saber/m4")
    assert (copy / "build/myboard/elf/crypto_kem_saber_m4_test.elf").exists()
