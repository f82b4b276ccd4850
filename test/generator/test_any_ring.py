"""`anyring generate` and `anyring plan`, as a user runs them, and every target on drawn rings."""

import itertools
import os
import subprocess
import sys
from array import array

import pytest
from checkers import assemblers
from hypothesis import given, settings
from hypothesis import strategies as st
from matrix import only_in_full

from anyring import workspace
from anyring.backends import AVX2
from anyring.errors import Failure
from anyring.generator import planner, request
from anyring.generator.core.check import check
from anyring.generator.kernels import lower
from anyring.generator.lower.word_multiplier import WordTransforms
from anyring.generator.plan.splitting import Splitting
from anyring.generator.plan.transform import Shape, primes
from anyring.generator.product import Product, Ring
from anyring.generator.prove.binary import prove_binary
from anyring.generator.prove.products import prove_steps, prove_whole
from anyring.generator.schemes.ntru import multipliers
from anyring.generator.schemes.ntru.m4 import product as ntru_product
from anyring.generator.standalone import kernel_files
from anyring.generator.targets.m4.listing import Listing
from anyring.runners import host, library, multiplier
from anyring.runners.benchmark import lazy
from anyring.runners.build import Build
from anyring.runners.multiplier import exact_product
from anyring.schemes import SCHEMES

NO_AVX2 = pytest.mark.skipif(bool(host.lacking(AVX2)), reason="needs AVX2")
TARGETS = ["c", "m4", pytest.param("avx2", marks=NO_AVX2), "neon"]
MODULI = [2, 3, 4, 6, 17, 251, 3329, 7681, 8192, 65535, 65536, 65537, 8380417, 998244353]
MODULI += [2**31 - 1, 2**31, 2**31 + 1, 2013265921, 2**32 - 2, 2**32 - 1, 2**32]
EXAMPLES = int(os.environ.get("ANYRING_EXAMPLES", "8"))


def anyring(*arguments):
    command = [sys.executable, "-m", "anyring", *map(str, arguments)]
    return subprocess.run(
        command, cwd=workspace.root(), capture_output=True, text=True, timeout=300
    )


def assert_multiplies(product, target, plan=None):
    if plan:
        proof = check(lower("poly_mul", product, plan))
    else:
        proof = planner.choose("poly_mul", product, target).proof
    files = kernel_files(proof, target)
    multiplier.compare(multiplier.load(target, files), "poly_mul", product)
    if target == "m4":
        assemblers.assert_both_agree(
            files["poly_mul.S"].replace(
                '#include "poly_mul_no_fpu.h"', files.get("poly_mul_no_fpu.h", "")
            )
        )
        no_fpu = library.load(build=Build(flags=("-mfloat-abi=soft",)), backend="m4", sources=files)
        multiplier.compare(no_fpu, "poly_mul", product)
    return proof


@st.composite
def products(draw):
    n = draw(st.sampled_from([16, 32, 48, 64, 72, 96]) | st.integers(16, 130))
    sign = st.sampled_from([1, -1])
    middle = draw(st.just(()) | st.tuples(st.integers(1, n - 1), sign))
    modulus = draw(st.sampled_from(MODULI) | st.integers(2, 2**16) | st.integers(2, 2**32))
    small = draw(st.none() | st.integers(1, min(8, modulus // 2)) | st.integers(1, modulus // 2))
    weight, terms = draw(st.none() | st.integers(1, n)), draw(st.sampled_from([1, 1, 2, 5]))
    is_wide, in_bytes, accumulates = (draw(st.booleans()) for _ in range(3))
    options = is_wide, in_bytes and small is not None and small < 128, accumulates
    return Product(Ring(n, draw(sign), *middle), modulus, small, weight, terms, *options)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("count", [3, only_in_full(EXAMPLES)])
def test_drawn_rings_agree_with_big_integers(target, count):
    @settings(max_examples=count)
    @given(product=products())
    def agrees(product):
        assert_multiplies(product, target)

    agrees()


@pytest.mark.verify("bounds", row="drawn rings give the product")
@pytest.mark.full
@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=EXAMPLES)
@given(product=products())
def test_drawn_rings_are_proved(target, product):
    proof = planner.choose("poly_mul", product, target).proof
    prove_whole(product, proof)
    if target == "m4":
        prove_binary(proof, multiplier.load("m4", kernel_files(proof, "m4")).image, "poly_mul")


@pytest.mark.parametrize("target", [*TARGETS[1:3], *map(only_in_full, ["c", "neon"])])
def test_the_widest_product_of_the_widest_modulus(target):
    proof = assert_multiplies(Product(Ring(33, 1, 32, 1), 2**32 - 1, terms=16), target)
    assert proof.reductions


@pytest.mark.parametrize(
    "shape",
    [
        Shape(96, False, ((2, 2), (2, 2, 2)), good=True),
        Shape(108, False, ((2, 3), (3, 3))),
        Shape(96, False, ((3,), (2, 2)), inverse_sizes=(2, 1)),
    ],
    ids=str,
)
def test_goods_trick_and_mixed_radix(shape):
    product = Product(Ring(47, 1, 1, 1), 4591, small=1)
    assert_multiplies(
        product, "m4", WordTransforms(shape, (next(primes(shape, 2 * product.worst)),))
    )


@pytest.mark.parametrize(
    ("target", "middle_sign", "modulus", "primes_used"),
    [
        ("m4", 1, 3457, 1),
        pytest.param("m4", -1, 2**32, 3, marks=pytest.mark.full),
        ("c", -1, 3457, 1),
        pytest.param("c", 1, 8380417, 1, marks=pytest.mark.full),
        pytest.param("avx2", 1, 2048, 1, marks=NO_AVX2),
        pytest.param("neon", -1, 3457, 1, marks=pytest.mark.full),
    ],
)
def test_a_cyclotomic_trinomial_is_not_padded(target, middle_sign, modulus, primes_used):
    product = Product(Ring(96, -1, 48, middle_sign), modulus)
    plan = planner.choose("poly_mul", product, target).candidates[0].plan
    assert (plan.shape.length, len(plan.primes)) == (96, primes_used)
    prove_whole(product, assert_multiplies(product, target, plan))


def load_steps(product, target):
    steps = planner.choose_steps("poly_mul", product, target)
    prove_steps(product, steps)
    files = kernel_files(planner.choose("poly_mul", product, target).proof, target, steps)
    return multiplier.load(target, files), steps


@pytest.mark.parametrize("middle", [(), only_in_full((5, -1))])
def test_vectors_pad_a_short_ring_to_a_length_without_radix_2(middle):
    product = Product(Ring(17, 1, *middle), 2048)
    plan = planner.choose("poly_mul", product, "neon").candidates[0].plan
    assert plan.shape.radices == (3,)
    prove_whole(product, assert_multiplies(product, "neon", plan))
    multiplier.compare_steps(*load_steps(product, "neon"), product)


def test_the_steps_of_a_padded_product_with_two_primes():
    product = Product(Ring(19, 1, 1, 1), 65536, terms=3)
    multiplier.compare_steps(*load_steps(product, "m4"), product)


@pytest.mark.full
@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=max(2, EXAMPLES // 4))
@given(product=products())
def test_the_steps_of_drawn_rings_agree_with_big_integers(target, product):
    multiplier.compare_steps(*load_steps(product, target), product)


def test_wrong_steps_fail_the_comparison():
    code, steps = load_steps(Product(Ring(16, 1), 97, terms=2), "c")
    with pytest.raises(Failure, match="poly_mul_finish: .* and should be"):
        multiplier.compare_steps(code, steps, Product(Ring(16, -1), 97, terms=2))


def test_the_manuals_matrix_times_a_vector():
    page = (workspace.root() / "docs/any-ring.md").read_text()
    example = page.split("```c\n")[1].split("```")[0]
    sample = """
        void sample(int16_t entry[256], int row, int column) {
            for (int i = 0; i < 256; i++) entry[i] = (int16_t)(1000 * row - 700 * column + i);
        }"""
    product = Product(Ring(256, -1), 8192, small=4, terms=3)
    steps = planner.choose_steps("poly_mul", product, "c")
    files = kernel_files(planner.choose("poly_mul", product, "c").proof, "c", steps)
    code = multiplier.load("c", files | {"example.c": example + sample})
    secret, out = array("h", (i % 9 - 4 for i in range(768))), array("h", [0] * 768)
    code.call("matrix_times_vector", out, secret)
    for row in range(3):
        entries = [1000 * row - 700 * column + i for column in range(3) for i in range(256)]
        assert list(out[256 * row :][:256]) == exact_product(product, entries, list(secret))


@pytest.mark.parametrize("toeplitz", [True, False])
@pytest.mark.parametrize(
    ("ways", "bits", "sign"),
    [
        *[((4, 2), 13, 1), ((3, 3), 14, -1), ((2, 2), 16, 1)],
        *[only_in_full((4, 2), 13, -1), only_in_full((3, 3), 14, 1), only_in_full((2, 2), 16, -1)],
    ],
)
def test_splits_at_the_limit_of_their_precision(ways, bits, sign, toeplitz):
    plan = Splitting(ways, 6, toeplitz)
    assert_multiplies(Product(Ring(plan.length - 3, sign), 1 << bits), "m4", plan)


@pytest.mark.verify("worst cases", row="NTRU's three multipliers")
@pytest.mark.parametrize(
    "name",
    ["ntruhps2048509", *map(only_in_full, ["ntruhps2048677", "ntruhrss701", "ntruhps4096821"])],
)
def test_ntrus_three_multipliers(name):
    for files in multipliers(SCHEMES[name]).values():
        product = ntru_product(SCHEMES[name], small=True)
        multiplier.compare(multiplier.load("m4", files), "poly_mul", product)


def test_both_assemblers_take_every_width_that_a_listing_writes():
    forms = {
        "add sub adc sbc rsb and orr eor bic": ("r1, r4, #0", "r1, #1", "r1, r4, r2, asr #31"),
        "lsl lsr asr ror": ("r1, r4, #3", "r1, r4, r2"),
        "mov mvn": ("r1, #1", "r1, r2"),
    }
    listing = Listing("Every form.", header=None)
    with listing.function("forms", ""):
        for names, operands in forms.items():
            for name, flags, each in itertools.product(names.split(), ("", "s"), operands):
                listing.emit(f"{name}{flags} {each}")
        for name, each in itertools.product(("cmp", "cmn", "tst"), forms["mov mvn"]):
            listing.emit(f"{name} {each}")
    assemblers.assert_both_agree(listing.files("forms")["forms.S"])
    assert_multiplies(Product(Ring(16, -1), 65535), "m4")
    with pytest.raises(AssertionError, match="clang"):
        assemblers.assert_both_agree(
            listing.files("forms")["forms.S"].replace("sbc r1, r4, #0", "sbc.w r1, r4, #0")
        )


def test_a_wrong_kernel_fails_the_comparison():
    product = Product(Ring(16, -1), 97)
    files = kernel_files(planner.choose("poly_mul", Product(Ring(16, 1), 97), "c").proof, "c")
    with pytest.raises(Failure, match="and should be"):
        multiplier.compare(multiplier.load("c", files), "poly_mul", product)


def test_the_rings_own_transform_is_used():
    winner = planner.choose("poly_mul", Product(Ring(256, -1), 3329), "c").candidates[0]
    assert winner.plan.primes == (3329,) and winner.plan.shape.length == 256


def test_the_three_transforms_of_the_lazy_benchmark_agree():
    assert len(lazy.measure(8383489, 512, "sim")) == 6


@pytest.mark.parametrize(
    "text",
    [
        "x^256+1", "X^256 + 1", "x**256+1", "1 + x^256", "x^{256} + 1", "x²⁵⁶ + 1", "(x^256+1)",
        "Z[x]/(x^256 + 1)", "-x^256 − 1", "\ufeff t ^ 256\u00a0+ 1*t^0\r\n", "ｘ^２５６＋１",
    ],
)  # fmt: skip
def test_a_ring_as_people_type_it(text):
    assert request.parse_ring(text) == Ring(256, -1)


def test_signs_of_a_trinomial():
    assert request.parse_ring("x^761 − x – 1") == Ring(761, 1, 1, 1)
    assert request.parse_ring("x^768 - x^384 + 1") == Ring(768, -1, 384, 1)


@pytest.mark.parametrize("text", ["8380417", "8,380,417", "8_380_417", "0x7FE001", "2^23 − 8191"])
def test_a_modulus_as_people_type_it(text):
    assert request.parse_number("it", text, 2, 2**32) == 8380417


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"--ring": "x^8+1"}, "from 16 to 4096"),
        ({"--ring": "x^99999999999+1"}, "from 16 to 4096"),
        ({"--ring": "x^25 6+1"}, "cannot be read"),
        ({"--ring": ""}, "cannot be read"),
        ({"--ring": "x^256+2"}, "other than 1 or -1"),
        ({"--ring": "x^64+x^3+x+1"}, "two or three terms"),
        ({"--ring": "x^64+y+1"}, "more than one variable"),
        ({"--modulus": "4294967297"}, "from 2 to 2^32"),
        ({"--modulus": "3.5"}, "whole number"),
        ({"--small": "49"}, "from 1 to 48"),
        ({"--weight": "33"}, "from 1 to 32"),
        ({"--ring": "x^4096+1", "--products": "3"}, "from 1 to 2,"),
        ({"--name": "f(void){}/*"}, "letters, digits and underscores"),
        ({"--name": "f\n"}, "letters, digits and underscores"),
        ({"--name": "../f"}, "letters, digits and underscores"),
        ({"--name": "int"}, "reserved"),
    ],
)
def test_bad_requests_are_refused_with_the_cause(tmp_path, change, cause):
    options = {"--ring": "x^32+1", "--modulus": "97", "--output": tmp_path / "out"} | change
    done = anyring("generate", *(f"{key}={value}" for key, value in options.items()))
    assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_generate_writes_checks_and_self_tests(tmp_path):
    ring = ("--ring", "x^40-x^7-1", "--modulus", 2**32 - 5, "--weight", 9, "--products", 2)
    done = anyring(
        "generate", *ring, "--name", "times", "--target", "m4", "-o", tmp_path, "--check"
    )
    assert done.returncode == 0 and "cycles, modelled" in done.stdout
    assert done.stdout.count("Proved: ") == 2
    assert "times the least" in (tmp_path / "bounds.md").read_text()

    assert anyring("generate", *ring, "--name", "times", "-o", tmp_path).returncode == 0
    assert not (tmp_path / "times.S").exists()
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O1", "-fsanitize=undefined"]

    def self_test():
        command = [
            "cc",
            *flags,
            "-fno-sanitize-recover",
            "times.c",
            "test/self_test.c",
            "-o",
            "run",
        ]
        subprocess.run(command, cwd=tmp_path, check=True)
        return subprocess.run([tmp_path / "run"], capture_output=True, text=True).stdout

    assert self_test() == "self-test passed\n"
    source = tmp_path / "times.c"
    source.write_text(source.read_text().replace("(uint32_t)a - (uint32_t)b", "(uint32_t)(a ^ b)"))
    assert self_test() == "self-test FAILED\n"


def test_generate_keeps_other_peoples_files(tmp_path):
    (tmp_path / "poly_mul.h").write_text("mine")
    arguments = ("generate", "--ring", "x^16+1", "--modulus", 97, "-o", tmp_path)
    assert "--force" in anyring(*arguments).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert anyring(*arguments, "--force").returncode == 0


@pytest.mark.full
def test_a_kernel_too_large_for_the_board_names_its_bytes(tmp_path):
    ring = ("--ring", "x^4093-1", "--modulus", 2**32, "--target", "m4")
    done = anyring("generate", *ring, "-o", tmp_path, "--check")
    assert done.returncode == 1 and "bytes of RAM" in done.stderr


def test_plan_ranks_all_three_methods():
    done = anyring("plan", "--ring", "x^101-1", "--modulus", 2048, "--small", 1, "--target", "m4")
    assert all(word in done.stdout for word in ("Toeplitz", "Toom-Cook", "NTT", "The first wins"))
