"""Constant time on AArch64 and on the host, the scan for divisions, and that each can fail.

test_secrecy.py has the Cortex-M4.
"""

import pytest
import toy
from checkers import host, secrets, signer, traces
from checkers.kem import OPERATIONS, Kem
from matrix import SAMPLED, only_in_full, targets
from toy import BRANCH, DIVISION, FLASH_TABLE, NOPS, RAM_TABLE

from anyring.errors import Failure
from anyring.runners import library
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

M4_BUILDS = [
    pytest.param(Build(), id="O3"),
    pytest.param(Build(opt="size"), id="Os"),
    only_in_full(Build(flags=("-O2",)), id="O2"),
]
AARCH64_BUILDS = [
    pytest.param(Build("aarch64"), id="O3"),
    only_in_full(Build("aarch64", opt="size"), id="Os"),
    only_in_full(Build("aarch64", flags=("-O2",)), id="O2"),
    only_in_full(Build("aarch64", compiler="clang"), id="clang-O3"),
    only_in_full(Build("aarch64", opt="size", compiler="clang"), id="clang-Os"),
]
HOST_BUILDS = [
    (pytest.param if (compiler, level) in (("gcc", "-O3"), ("clang", "-Os")) else only_in_full)(
        host.valgrind_build(compiler, level), id=compiler + level
    )
    for compiler in ("gcc", "clang")
    for level in ("-O1", "-O2", "-O3", "-Os")
]


def simulated(target, build):
    each = find(target)
    scheme = SCHEMES[each.scheme]
    names = [f"crypto_kem_{name}" for name in OPERATIONS] + ["crypto_sign_keypair", "crypto_sign"]
    roots = [scheme.symbol_prefix(each.name) + name for name in names]
    return signer.wrap(library.load(each, build, roots=roots), scheme, offset=1)


@pytest.fixture
def calls(make_calls, pytestconfig):
    return make_calls(24 if pytestconfig.option.full else 4)


@pytest.mark.verify("AArch64 traces")
@pytest.mark.parametrize("build", AARCH64_BUILDS)
@targets("neon", quick=SAMPLED)
def test_secrets_change_no_trace_on_aarch64(target, build, calls):
    kem = simulated(target, build)
    kem.library.caller.exempt(traces.PUBLIC_SAMPLING)
    traces.check(kem, calls)
    host.divisions(find(target), build)


@pytest.mark.verify("Valgrind")
@pytest.mark.parametrize("build", HOST_BUILDS)
@targets("ref", "avx2", quick=SAMPLED)
def test_valgrind_sees_no_use_of_a_secret(target, build):
    host.valgrind(find(target), build)


@pytest.mark.verify("no division")
@pytest.mark.parametrize("build", HOST_BUILDS)
@targets("ref", "avx2", quick=SAMPLED)
def test_no_division_on_the_host(target, build):
    host.divisions(find(target), build)


@pytest.mark.verify("no division")
@pytest.mark.parametrize("build", M4_BUILDS)
@targets("ref", "m4", quick=SAMPLED)
def test_no_division_on_the_m4(target, build):
    host.divisions(find(target), build)


def check_toy_traces(folder, fault, public=()):
    kem = Kem(library.load(toy.write(folder, fault), Build("aarch64")), toy.SCHEME)
    kem.library.caller.exempt(public)
    traces.check(kem, secrets.calls(kem, 4))


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        (BRANCH, "a branch"),
        (f"for (int i = 0; i < 99999; i++) sink = 0; {BRANCH}", "a branch"),
        (FLASH_TABLE, "an address"),
        (RAM_TABLE, "an address"),
        (DIVISION, "an operand of a division"),
    ],
)
def test_traces_name_the_function_and_line_of_a_leak(tmp_path, fault, finding):
    with pytest.raises(Failure, match=rf"dec: {finding} in planted \(kem.c:{toy.FAULT_LINE}\)"):
        check_toy_traces(tmp_path, fault)


def test_traces_catch_an_early_exit_from_a_comparison(tmp_path):
    with pytest.raises(Failure, match="a branch in .*(memcmp|planted)"):
        check_toy_traces(tmp_path, "sink = memcmp(ct, sk, sink % 2 + 15) != 0;")


def test_an_exemption_covers_no_more_than_it_says(tmp_path):
    check_toy_traces(tmp_path, BRANCH, public=["planted"])
    with pytest.raises(Failure, match="differs"):
        check_toy_traces(tmp_path, BRANCH, public=["draw"])


def test_a_declassified_verdict_excuses_no_other_difference(tmp_path):
    def check(folder, fault):
        implementation = toy.write(folder, f"sink = sk[0] & 1; if (decide()) {{ {fault} }}")
        source = implementation.directory / "kem.c"
        decide = "__attribute__((noipa)) int decide(void) { return sink; }"
        source.write_text(source.read_text().replace("void routine(void);", decide))
        kem = Kem(library.load(implementation, Build("aarch64")), toy.SCHEME)
        traces.check(kem, secrets.calls(kem, 8), decisions=["decide"])

    check(tmp_path / "sound", NOPS)
    with pytest.raises(Failure, match="a branch in planted"):
        check(tmp_path, f"if (sk[1] & 1) {NOPS}")


def test_traces_catch_a_secret_left_on_the_stack(tmp_path):
    check_toy_traces(tmp_path, "")
    with pytest.raises(Failure, match="dec: the stack, .* is left different"):
        check_toy_traces(tmp_path, "volatile uint8_t copy = sk[0];")


@pytest.mark.parametrize(
    ("fault", "finding"), [(BRANCH, "Conditional jump"), (RAM_TABLE, "Use of")]
)
def test_valgrind_catches_a_leak(tmp_path, fault, finding):
    build = host.valgrind_build("gcc", "-O3")
    with pytest.raises(Failure, match=rf"{finding}.*\n.*planted \(kem.c:{toy.FAULT_LINE}\)"):
        host.valgrind(toy.write(tmp_path, fault), build)


@pytest.mark.parametrize(
    ("build", "fault", "finding"),
    [
        (Build("host"), DIVISION, "div"),
        (Build(opt="size"), "sink = sink % 251;", "udiv"),
        (Build(), "sink = (1ULL << 40) / sink;", "__aeabi_uldivmod"),
    ],
)
def test_the_scan_catches_a_division(tmp_path, build, fault, finding):
    with pytest.raises(Failure, match=f"{finding}l? in planted"):
        host.divisions(toy.write(tmp_path, fault), build)
