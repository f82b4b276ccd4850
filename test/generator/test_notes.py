"""What the generated files tell an auditor is there, and is true."""

import re
from importlib.util import find_spec

import pytest

from anyring import workspace

ROOT = workspace.root()
KERNELS = sorted(ROOT.glob("crypto_*/*/*/kernels*.[cSh]"))
FRACTION = re.compile(
    r"movw \w+, #(\d+) +// z 2\^32 / q, for q = (\d+) and z = w\^(\d+) = (-?\d+)\n"
)


def untrue_fractions(text):
    """For each constant that is said to be a root's fraction: whether it is not."""
    for function in re.split(r"\n\n", text):
        roots = dict(re.findall(r"Modulo (\d+), w = (-?\d+) is a root", function))
        for low, q, exponent, z in FRACTION.findall(function):
            root = pow(int(roots[q]), int(exponent), int(q))
            fraction = (root * 2**32 + int(q) // 2) // int(q)
            yield (root - int(z)) % int(q) != 0 or fraction % 2**16 != int(low)


def test_a_constant_is_the_root_that_its_note_says():
    text = (ROOT / "crypto_kem/ml-kem-768/m4/kernels.S").read_text()
    found = [*untrue_fractions(text)]
    assert found and not any(found)
    assert any(untrue_fractions(text.replace("z = w^64", "z = w^65")))


def test_a_table_holds_the_roots_that_its_note_says():
    text = (ROOT / "crypto_kem/ml-kem-768/m4/kernels.S").read_text()
    notes, words = re.search(
        r"\n\n((?://.*\n)+).*\n.*\n.*\nntt_forward_table0:\n([^s]+)", text
    ).groups()
    columns = [re.findall(r"\d+", each) for each in re.findall(r"with k = ([\d, ]+)", notes)]
    rows = zip(*columns, strict=True)
    wanted = [(pow(17, int(k), 3329) * 2**32 + 1664) // 3329 for row in rows for k in row]
    assert wanted and wanted == [int(word) % 2**32 for word in re.findall(r"-?\d+", words)]


@pytest.mark.parametrize("suffix", [".S", "_no_fpu.h"])
def test_each_instruction_of_a_kernel_has_a_note(suffix):
    plumbing = r"    (\.|//|v?push|v?pop|bne|nop|subs\S* \w+, \w+, #1$|\S+ sp, sp|.*er16:)"
    paths = [path for path in KERNELS if path.name.endswith(suffix)]
    lines = [line for path in paths for line in path.read_text().splitlines() if line[:1] == " "]
    assert lines and not [
        line for line in lines if "//" not in line and not re.match(plumbing, line)
    ]


def test_the_code_for_no_fpu_is_apart_and_values_have_names():
    for path in KERNELS:
        text = path.read_text()
        assert not re.search(r"\bv\d+ =|#else", text), path
        assert not (path.name.endswith("_no_fpu.h") and re.search(r"(?m)^    v", text)), path


def test_each_banner_names_its_module_and_a_command():
    hashing = [path for path in ROOT.glob("common/*/*.[Sh]") if re.search(r"\.S|no_fpu", path.name)]
    for path in KERNELS + hashing:
        banner = re.sub(r"\n(//| \*)", "", path.read_text()[:1000])
        assert find_spec(re.search(r"in its module ([\w.]+)\.", banner)[1]), path
        assert ("`anyring bounds " if path in KERNELS else "not proved: `make test`") in banner, (
            path
        )
