"""What `anyring generate` makes of a user's words, and what it does to a user's folder."""

import re
import subprocess

import pytest
from matrix import only_in_full
from scripts import anyring

from anyring import tools
from anyring.errors import Failure
from anyring.generator import planner, request, standalone
from anyring.generator.product import Product, Ring
from anyring.generator.reserved import is_reserved
from anyring.runners import transaction

SMALL = ("generate", "--ring", "x^16+1", "--modulus", 97)


def product_of(ring, modulus=None):
    return request.parse_product(ring, modulus, None, None, "1")


@pytest.mark.parametrize(
    "text",
    ["2^23-2^13+1", "2**23 - 2**13 + 1", "2²³ − 2¹³ + 1", "2^{23}-2^{13}+1", "1023·2^13+1",
     r"1023 \cdot 2^{13} + 1", "1 + 3*11*31*2^(13)"],
)  # fmt: skip
def test_a_modulus_as_the_standards_write_it(text):
    assert product_of("x^256+1", text).modulus == 8380417


@pytest.mark.parametrize(
    "text",
    ["Z_3329[x]/(x^256+1)", "Z_{3329}[X]/(X^{256} + 1)", "ℤ₃₃₂₉[𝑋]/(𝑋²⁵⁶ + 1)",
     "Z3329[x]/<x^256+1>", "(Z/3329Z)[x]/(x^256+1)", "Z/(3329)[x]/(x^256+1)",
     "GF(3329)[x]/(x^256+1)", "F_3329[t]/(t^256+1)",
     r"$R_q = \mathbb{Z}_{3329}[X]/(X^{256}+1)$", "Z_{13*2^8+1}[x]/(x^256+1)"],
)  # fmt: skip
def test_a_modulus_in_the_ring_stands_for_the_flag_or_agrees_with_it(text):
    assert product_of(text) == product_of(text, "3329") == Product(Ring(256, -1), 3329)
    with pytest.raises(Failure, match="ring's modulus is 3329, but --modulus is 7681"):
        product_of(text, "7681")


@pytest.mark.parametrize(
    ("ring", "modulus", "cause"),
    [
        ("Z_q[x]/(x^256+1)", None, "give --modulus"),
        ("x^256+1", None, "give --modulus"),
        ("GF(2^13)[x]/(x^256+1)", None, "not prime"),
        ("Z_3329[y]/(x^256+1)", None, "more than one variable"),
        ("Z_1[x]/(x^256+1)", None, r"from 2 to 2\^32"),
        ("Z_n[x]/(x^256+1)", "97", "whole number"),
        *(
            ("x^256+1", text, "whole number")
            for text in ("2^", "2^23-", "2^2^2", "", "1" + "+1" * 60)
        ),
        ("x^256+1", "999^999*999^999", r"from 2 to 2\^32"),
    ],
)
def test_what_is_unclear_is_refused(ring, modulus, cause):
    with pytest.raises(Failure, match=cause):
        product_of(ring, modulus)


def test_the_flag_may_be_left_out():
    assert "modulo 97" in anyring("plan", "--ring", "Z_97[x]/(x^16+1)")


def names_in(text):
    return sorted({name for name in re.findall(r"\b[a-z]\w*", text) if not is_reserved(name)})


@pytest.mark.parametrize(
    ("compiler", "header"), [("gcc", "immintrin.h"), (tools.AARCH64_COMPILER, "arm_neon.h")]
)
def test_no_free_name_clashes_with_a_header_or_a_built_in(compiler, header):
    def preprocessed(*headers):
        text = "".join(f"#include <{each}>\n" for each in headers)
        return subprocess.check_output(
            [compiler, "-E", "-dD", "-P", "-xc", "-"], input=text, text=True
        )

    names = names_in(preprocessed(header, "stdio.h", "math.h", "string.h", "ctype.h", "stdlib.h"))
    text = f"#include <{header}>\n" + "".join(f"void {name}(short *, char *);\n" for name in names)
    command = [compiler, "-fsyntax-only", "-Wall", "-Werror", "-xc", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:3000]


def test_every_free_name_in_the_output_gives_a_self_test_that_compiles(tmp_path):
    product = Product(Ring(16, -1), 2**32 - 5)
    proof = planner.choose("placeholder", product, "c").proof
    files = standalone.kernel_files(proof, "c") | standalone.supporting_files(proof, product)
    code = "".join(text for name, text in files.items() if name.endswith((".c", ".h")))
    names = names_in(re.sub(r"(?s)/\*.*?\*/|placeholder\w*", "", code)) + ["getc", "stdin"]
    names = {re.sub(r"_\d+$", "_1", name) for name in names}  # values of a kind are numbered
    assert {"k", "plus_1"} <= names
    for name in names:
        for file, text in files.items():
            path = tmp_path / name / file.replace("placeholder", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text.replace("placeholder", name))
    command = ["cc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", *tmp_path.rglob("*.c")]
    subprocess.run(command, check=True)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("edited", "target"),
    [only_in_full("poly_mul.c", "c"), ("poly_mul.c", "m4"), only_in_full("test/self_test.c", "c")],
)
def test_an_edited_file_is_neither_replaced_nor_removed(tmp_path, edited, target):
    anyring(*SMALL, "-o", tmp_path)
    with (tmp_path / edited).open("a") as stream:
        stream.write("/* mine */\n")
    before, again = snapshot(tmp_path), (*SMALL, "--target", target, "-o", tmp_path)
    assert f"--force replaces them:\n  {tmp_path / edited}" in anyring(*again, succeeds=False)
    assert snapshot(tmp_path) == before
    anyring(*again, "--force")
    assert not any(b"mine" in data for data in snapshot(tmp_path).values())


def test_two_kernels_share_a_folder_and_a_program(tmp_path):
    anyring(*SMALL, "-o", tmp_path)
    first = snapshot(tmp_path)
    del first[tmp_path / transaction.MANIFEST]
    for name in ("k", "poly_mul", "k"):
        anyring(*SMALL[:-1], 193 if name == "k" else 97, "--name", name, "-o", tmp_path)
    assert first.items() <= snapshot(tmp_path).items()
    assert "Bounds of k" in (tmp_path / "k_bounds.md").read_text()
    main = "int self_test(), k_self_test(); int main() { return self_test() + k_self_test(); }"
    (tmp_path / "main.c").write_text(main)
    subprocess.run(["cc", "-DNO_MAIN", *tmp_path.rglob("*.c"), "-o", tmp_path / "run"], check=True)
    subprocess.run([tmp_path / "run"], check=True)
