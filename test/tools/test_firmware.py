"""Exports in someone's firmware: several schemes, CMake, C++, other cores, no FPU, the stack."""

import re
import subprocess
from itertools import cycle, product

import pytest
from checkers import firmware, signer
from matrix import SAMPLE, only_in_full, scheme_of, targets
from scripts import anyring, output_of, run

from anyring import backends, version, workspace
from anyring.backends import NAMES as BACKENDS
from anyring.runners import library
from anyring.runners.build import Build
from anyring.runners.export import stack
from anyring.runners.implementations import find, own
from anyring.runners.vectors.nist import Drbg
from anyring.schemes import SCHEMES

ROOT = workspace.root()
NO_FPU = Build(flags=("-mfloat-abi=soft",))
THREE = ["ml-kem-768/m4stack", "ml-dsa-65/m4stack", "saber/m4"]
SAMPLES = {
    name: [str(each) for each in own() if each.name == name and each.scheme in SAMPLE]
    for name in BACKENDS
    if any(each.name == name and each.runs_on("sim") for each in own())
}
LEVELS = ("-O0", "-O1", "-Og", "-O2", "-O3", "-Os")
VECTOR_CORE = "cortex-m55"  # where a compiler vectorises the C, and so makes other frames


def builds():
    """Every level under both compilers, with and without the FPU. The cores take turns."""
    quick = [
        ("m4stack", "gcc", "cortex-m7", "hard", "-O1"),
        ("m4stack", "clang", "cortex-m33", "soft", "-O2"),
        ("m4stack", "gcc", VECTOR_CORE, "hard", "-Os"),
    ]
    yield from quick
    cores = [core for core in firmware.BOARDS if core != VECTOR_CORE]
    ways = list(product(("gcc", "clang"), ("hard", "soft")))
    for name in SAMPLES:
        levels = ("-O0", "-O2") if name == backends.REFERENCE else LEVELS
        chosen = [
            (name, compiler, core, abi, level)
            for (level, (compiler, abi)), core in zip(product(levels, ways), cycle(cores))
        ]
        # From -O2 on, Clang 14 crashes as it vectorises NTRU's portable code for that core.
        for_clang = "-Os" if name == backends.REFERENCE else "-O3"
        chosen.append((name, "gcc", VECTOR_CORE, "hard", "-O3"))
        chosen.append((name, "clang", VECTOR_CORE, "hard", for_clang))
        yield from (only_in_full(*build) for build in chosen if build not in quick)


def expected_outputs(load_kem, names):
    """What the driver's checksums are, by the portable code on the host."""
    state, sums = 0, {}
    pk, sk, out, secret, again = (bytearray(size) for size in (4096, 8192, 8192, 64, 64))

    def randombytes(count):
        nonlocal state
        return bytes((state := (state * 1664525 + 1013904223) % 2**32) >> 24 for _ in range(count))

    for name in names:
        code, length = load_kem(f"{scheme_of(name)}/ref").library, bytearray(8)
        code.randombytes = randombytes
        if find(name).primitive == "crypto_kem":
            calls = {"keypair": (pk, sk), "enc": (out, secret, pk), "dec": (again, out, sk)}
        else:
            calls = {
                "keypair": (pk, sk),
                "signature": (out, length, secret, 32, sk),
                "verify": None,
            }
        for operation, arguments in calls.items():
            if arguments:
                code.call(f"{find(name).primitive}_{operation}", *arguments)
            total = 0
            for byte in sk + out + again:
                total = (total ^ byte) * 16777619 % 2**32
            sums[f"{name} {operation.replace('signature', 'sign')}"] = total
    return sums


def problems(runs):
    for name, each in runs.items():
        if not each.depth <= each.promise <= 1.3 * each.depth:
            yield f"{name} takes {each.depth} bytes, and its header says {each.promise}"
        if each.unwiped > 384:  # the API's own frame is above the wipe
            yield f"{name} leaves a trace {each.unwiped} bytes down, of {each.depth}"


@pytest.mark.verify("stack", row="exports to a Cortex-M")
@pytest.mark.parametrize(("name", "compiler", "cpu", "float_abi", "level"), list(builds()))
def test_answers_stack_and_wipe_under_qemu(
    load_kem, tmp_path, name, compiler, cpu, float_abi, level
):
    runs = firmware.run(tmp_path, SAMPLES[name], compiler, cpu, float_abi, level)
    assert not any(each.status for each in runs.values())
    assert {key: each.outputs for key, each in runs.items()} == expected_outputs(
        load_kem, SAMPLES[name]
    )
    assert list(problems(runs)) == []


@pytest.mark.full
@pytest.mark.verify("stack")
@targets("m4")
def test_each_parameter_set_keeps_its_promise_without_an_fpu(tmp_path, target):
    assert list(problems(firmware.run(tmp_path, [target], "gcc", "cortex-m4", "soft", "-O2"))) == []


def edit_frames(monkeypatch, old, new):
    """Plants a fault in each export from here on."""
    export = firmware.export

    def edited(folder, names):
        export(folder, names)
        for path in (folder / "frame_bytes.h", folder / "anyring_frames.h"):
            path.write_text(path.read_text().replace(old, new))

    monkeypatch.setattr(firmware, "export", edited)


def test_a_shallow_wipe_and_a_false_promise_are_caught(tmp_path, monkeypatch):
    edit_frames(monkeypatch, "(tuned) (tuned)", "(tuned) 0")
    runs = firmware.run(tmp_path, ["ml-kem-512/m4stack"], "gcc", "cortex-m4", "hard", "-O1")
    found = "\n".join(problems(runs))
    assert "its header says" in found and "leaves a trace" in found


# As a driver would, it copies the state to and from a buffer. The "chip" is the portable code,
# whose state is laid out otherwise than the Cortex-M4's.
HOOK = """
#include <string.h>
#define SYMMETRIC_NAMESPACE(name) chip_##name
#include "%s/common/ref/keccakf1600.c"
#include "keccak_hook.h"
void anyring_KeccakF1600_StatePermute(uint64_t *state) {
    uint64_t buffer[100];
    __asm__ volatile("" : : "r"(buffer) : "memory");
    memcpy(buffer, state, 200);
    chip_KeccakF1600_StatePermute(buffer);
    memcpy(state, buffer, 200);
}
void anyring_KeccakF1600_StateXORBytes(uint64_t *s, const uint8_t *in, unsigned at, unsigned n) {
    chip_KeccakF1600_StateXORBytes(s, in, at, n);
}
void anyring_KeccakF1600_StateExtractBytes(const uint64_t *s, uint8_t *o, unsigned at, unsigned n) {
    chip_KeccakF1600_StateExtractBytes(s, o, at, n);
}
"""


def run_with_hook(folder, names):
    (folder / "hook.c").write_text(HOOK % ROOT)
    hook = ["-DANYRING_KECCAK_HOOK", "-DANYRING_KECCAK_HOOK_STACKBYTES=1280", f"-I{ROOT}/common"]
    return firmware.run(folder, names, "gcc", "cortex-m4", "hard", "-O1", *hook)


@pytest.mark.parametrize(
    "names", [["ml-kem-512/m4stack"], *map(only_in_full, SAMPLES.values())], ids=lambda n: n[0]
)
def test_a_keccak_hook_gives_the_same_answers_and_leaves_nothing(load_kem, tmp_path, names):
    runs = run_with_hook(tmp_path, names)
    assert {key: each.outputs for key, each in runs.items()} == expected_outputs(load_kem, names)
    assert all(each.depth <= each.promise and each.unwiped <= 384 for each in runs.values())
    symbols = output_of("arm-none-eabi-nm", tmp_path / "firmware")
    assert "anyring_KeccakF1600_StatePermute" in symbols and "m4_Keccak" not in symbols


def test_a_hook_leaves_secrets_unless_its_stack_is_counted(tmp_path, monkeypatch):
    edit_frames(monkeypatch, "+ (ANYRING_KECCAK_HOOK_STACKBYTES)", "")
    found = "\n".join(problems(run_with_hook(tmp_path, ["ml-kem-512/m4stack"])))
    assert "its header says" in found and "leaves a trace" in found


@pytest.mark.parametrize(
    ("target", "flags", "message"),
    [
        ("saber/ref", [], "define ANYRING_KECCAK_HOOK_STACKBYTES"),
        ("saber/ref", ["-DANYRING_KECCAK_HOOK_STACKBYTES=-1"], "must not be negative"),
        ("saber/avx2", ["-DANYRING_KECCAK_HOOK_STACKBYTES=0"], "takes no Keccak hook"),
    ],
)
def test_a_hook_that_cannot_be_served_stops_the_build(tmp_path, target, flags, message):
    firmware.export(tmp_path, [target])
    command = ["gcc", "-E", "-DANYRING_KECCAK_HOOK", *flags, "nist.c", "-o", "/dev/null"]
    assert message in output_of(*command, cwd=tmp_path, succeeds=False)


def test_the_table_of_buffers_is_current():
    assert stack.table_path().read_text() == stack.table(), "run `make generate`"


@pytest.mark.full
@pytest.mark.verify("no FPU")
@targets("m4")
def test_every_implementation_does_without_the_fpu(target):
    test_doing_without_the_fpu_costs_under_a_tenth(target)


@targets("m4", only="lac-128")
def test_doing_without_the_fpu_costs_under_a_tenth(target):
    results = []
    for build in (Build(), NO_FPU):
        loaded = library.load(find(target), build, checked=False)
        scheme, coins = signer.wrap(loaded, SCHEMES[scheme_of(target)]), Drbg(bytes(48))
        pk, sk = scheme.keypair(coins)
        cycles = [scheme.last.cycles]
        if isinstance(scheme, signer.Signer):
            output = scheme.sign(sk, coins)
        else:
            ct, _ = scheme.enc(pk, coins)
            cycles.append(scheme.last.cycles)
            output = scheme.dec(ct, sk)
        results.append((output, [*cycles, scheme.last.cycles]))
    (expected, with_fpu), (got, without) = results
    assert got == expected
    assert all(a <= b <= 1.1 * a for a, b in zip(with_fpu, without, strict=True))


def test_several_schemes_share_one_hashing_and_keep_their_names(tmp_path):
    def names():
        return set(re.findall(r"#define (\w+) ", (tmp_path / "anyring_mlkem768.h").read_text()))

    run("export.py", "plain", tmp_path, *THREE)
    assert len(list(tmp_path.glob("*keccak_permute.S"))) == 1
    before = names()
    assert {"anyring_mlkem768_enc", "ANYRING_MLKEM768_STACKBYTES"} <= before
    for path in (each for each in tmp_path.iterdir() if not each.name.startswith(".")):
        assert version.description() in path.read_text().partition("\n")[0], path
    printed = run("export.py", "plain", tmp_path, "ml-kem-768/m4", THREE[1])
    assert f"removed {tmp_path}/anyring_saber.h" in printed and names() == before


def test_what_cannot_share_a_folder_is_refused(tmp_path):
    for names, message in (
        (["saber/m4", "saber/ref"], "of each"),
        (["saber/m4", "lightsaber/neon"], "cannot mix"),
    ):
        assert message in run("export.py", "plain", tmp_path, *names, succeeds=False)


@pytest.mark.full
def test_a_check_of_several_schemes(tmp_path):
    printed = run("export.py", "plain", tmp_path, "lightsaber/ref", "ml-kem-512/m4", "--check")
    assert printed.count("100 known answers") == 2


CPLUSPLUS = """
#include "anyring_mlkem512.h"
#include "anyring_lightsaber.h"
#include "randombytes.h"
#if __has_include("fips202.h")
#error "an inner header is in the way"
#endif
int anyring_randombytes(uint8_t *out, size_t n) { while (n--) out[n] = n; return 0; }
int main() {
    uint8_t pk[ANYRING_MLKEM512_PUBLICKEYBYTES], sk[ANYRING_MLKEM512_SECRETKEYBYTES];
    return anyring_mlkem512_keypair(pk, sk) || anyring_mlkem512_check_sk(sk) ||
           anyring_lightsaber_keypair(pk, sk);
}
"""
PROJECT = """cmake_minimum_required(VERSION 3.13)
project(user CXX)
add_subdirectory("an export")
add_executable(user user.cpp)
target_link_libraries(user anyring)
"""


@pytest.mark.parametrize(
    ("compiler", "name"),
    [("clang", "ref"), only_in_full("gcc", "avx2"), only_in_full("clang", "avx2")],
)
def test_cmake_and_cplusplus_on_the_host(tmp_path, compiler, name):
    if obstacle := find(f"saber/{name}").obstacle:
        pytest.skip(obstacle)
    firmware.export(tmp_path / "an export", [f"ml-kem-512/{name}", f"lightsaber/{name}"])
    (tmp_path / "user.cpp").write_text(CPLUSPLUS)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    output_of("cmake", "-S", tmp_path, "-B", tmp_path / "out", CC=compiler)
    output_of("cmake", "--build", tmp_path / "out")
    output_of(tmp_path / "out/user")


def test_every_public_header_has_c_linkage(tmp_path):
    anyring("generate", "--ring", "x^16+1", "--modulus", 97, "-o", tmp_path)
    functions = {
        tmp_path / "poly_mul.h": "poly_mul",
        find("saber/m4").directory / "api.h": "crypto_kem_enc",
        find("ml-dsa-44/ref").directory / "api.h": "crypto_sign_mu_final",
        ROOT / "lib/anyring.h": "anyring_kem_find",
        ROOT / "hal/hal.h": "hal_setup",
        ROOT / "common/randombytes.h": "randombytes",
        ROOT / "common/fips202.h": "shake256",
        ROOT / "common/keccakf1600.h": "KeccakF1600_StatePermute",
        ROOT / "common/sha2.h": "sha256",
        ROOT / "common/aes.h": "aes256_ctr",
    }
    for header, name in functions.items():
        source = f'#include "{header}"\nauto *address = &{name};\n'
        command = ["g++", "-Wall", "-Wextra", "-pedantic", "-Werror", "-S", "-xc++", "-", "-o-"]
        assembly = subprocess.check_output(command, input=source, text=True)
        assert name in assembly and "_Z" not in assembly, header
