"""The Makefile, the set-up, the C library and the wheel."""

import os
import platform
import re
import shutil
import sys

import pytest
from scripts import executable, output_of

from anyring import backends, bootstrap, tools, version, workspace
from anyring.errors import Failure
from anyring.runners import host
from anyring.runners.implementations import own
from anyring.schemes import SCHEMES

ROOT = workspace.root()


def test_make_rebuilds_exactly_what_a_change_affects(tmp_path):
    tree = tmp_path / "a tree"
    for name in ("common", "hal", "mupq", "src", "crypto_kem/saber"):
        shutil.copytree(ROOT / name, tree / name, symlinks=True)
    shutil.copy(ROOT / "Makefile", tree)
    stem = "crypto_kem_saber_m4_test"

    def make(*arguments):
        goals = [f"elf/{stem}.elf", f"bin/{stem}.bin", "IMPLEMENTATION_PATH=crypto_kem/saber/m4"]
        printed = output_of("make", "-j4", *goals, *arguments, cwd=tree, BUILD_DIR="build")
        return "  LD  " in printed, (tree / f"bin/{stem}.bin").read_bytes()

    _, first = make("PLATFORM=stm32f4discovery")
    assert make("PLATFORM=stm32f4discovery") == (False, first)
    assert make("PLATFORM=nucleo-l4r5zi")[1] != first
    assert make("PLATFORM=stm32f4discovery") == (False, first)
    assert make("PLATFORM=stm32f4discovery", "OPT=size")[1] != first
    stray = tree / "crypto_kem/saber/m4/stray.c"
    stray.write_text("int stray(void) { return 0; }\n")
    assert make("PLATFORM=stm32f4discovery") == (True, first)
    stray.unlink()
    make("PLATFORM=stm32f4discovery")
    archive = tree / "build/stm32f4discovery/obj/libcrypto_kem_saber_m4.a"
    assert "stray" not in output_of("ar", "t", archive)
    assert 'no platform "x"' in output_of("make", "PLATFORM=x", cwd=tree, succeeds=False)


def test_a_missing_tool_is_installed_or_its_command_is_printed(tmp_path, monkeypatch):
    path = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    by_hand = "sudo apt-get install -y gcc-arm-none-eabi libnewlib-arm-none-eabi"
    with pytest.raises(Failure, match=by_hand):
        tools.require(tools.CROSS_COMPILER)
    script = f'#!/bin/sh\n[ "$1" = update ] || PATH="{path}" cp "$0" "{tmp_path}/$3"\n'
    executable(tmp_path / "apt-get", script)
    tools.require("valgrind")
    assert (tmp_path / "valgrind").exists()


def test_the_set_up_reads_the_same_requirements_as_a_toml_reader():
    project = pytest.importorskip("tomllib").loads((ROOT / "pyproject.toml").read_text())["project"]
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    assert bootstrap.requirements(develop=True, verify=True) == sum(lists, [])


def test_the_environment_is_made_only_when_needed_and_only_once(tmp_path, monkeypatch):
    assert bootstrap.interpreter(bootstrap.requirements(develop=False)) == sys.executable
    assert {"pytest>=8", "rich>=13"} <= set(bootstrap.requirements(develop=True))
    created = []

    def create(environment, wanted):
        created.append(wanted)
        executable(environment / "bin/python", "")

    monkeypatch.setattr(bootstrap, "ROOT", tmp_path)
    monkeypatch.setattr(bootstrap, "_create", create)
    for wanted in (["rich>=999"], ["rich>=999"], ["rich>=1,<2"]):
        assert bootstrap.interpreter(wanted) == str(tmp_path / ".venv/bin/python")
    assert created == [["rich>=999"], ["rich>=1,<2"]]


CHOICE = """#include <anyring.h>
#include <stdio.h>
int main(void) {
    const anyring_kem *kem = anyring_kem_find("saber");
    uint8_t pk[kem->public_key_bytes], sk[kem->secret_key_bytes];
    return kem->keypair(pk, sk) || puts(kem->implementation) < 0;
}
"""


def assert_protected(linker, archive, features):
    """The linker keeps a feature only if every member has it."""
    joined = archive.with_name("joined.o")
    output_of(linker, "-r", "--whole-archive", archive, "-o", joined)
    assert features in output_of("readelf", "-n", joined)


def assert_one_scheme_links_alone(folder, prefix):
    """Through the CMake package, which has been moved from where it was made for."""
    header, exported = (
        (prefix / "include/anyring.h").read_text(),
        output_of("nm", "-D", prefix / "lib/libanyring.so"),
    )
    for scheme in SCHEMES.values():
        assert f"_{scheme.identifier}(void);" in header and f"_{scheme.identifier}@" in exported
    (folder / "one.c").write_text(
        CHOICE.replace('anyring_kem_find("saber")', "anyring_kem_saber()")
    )
    lines = [
        "cmake_minimum_required(VERSION 3.13)",
        "project(user C)",
        "find_package(anyring 0.2 REQUIRED)",
    ]
    for name in ("anyring", "static"):
        lines += [
            f"add_executable(with_{name} one.c)",
            f"target_link_libraries(with_{name} anyring::{name})",
        ]
    (folder / "CMakeLists.txt").write_text("\n".join(lines))
    output_of("cmake", "-S", folder, "-B", folder / "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", folder / "out")
    assert output_of(folder / "out/with_static") == output_of(folder / "out/with_anyring") != ""
    linked = set(
        re.findall(r"anyring_(\w+?)_\w+_library_entry", output_of("nm", folder / "out/with_static"))
    )
    assert linked == {"saber"}


def assert_the_hashing_suits_this_cpu(chosen):
    needs = {"avx512": {"avx512f", "avx512vl"}, "sha_vaes": {"sha_ni", "vaes"}, "sha": {"sha_ni"}}
    usable = [each for each in backends.AVX2.hashings if needs[each.name] <= host.x86_features()]
    for target, hashing in chosen.items():
        scheme, implementation = target.split("/")
        suited = [each.name for each in usable if SCHEMES[scheme].family in each.families]
        assert hashing == (suited[0] if suited and implementation == "avx2" else "baseline")


@pytest.mark.verify("library")
def test_the_library(tmp_path, pytestconfig):
    """Without --full it is built at -O1, in half the time."""
    settings = ["PREFIX=/opt/ring", f"DESTDIR={tmp_path}"]
    if not pytestconfig.option.full:
        settings += ["EXTRA_CFLAGS=-O1", f"BUILD_DIR={workspace.build_dir()}/staged/quick"]
    output_of("make", "-j2", "install", *settings, cwd=ROOT)
    folder = tmp_path / "opt/ring/lib"
    found = {"PKG_CONFIG_PATH": f"{folder}/pkgconfig", "PKG_CONFIG_SYSROOT_DIR": str(tmp_path)}
    flags = output_of("pkg-config", "--cflags", "--libs", "anyring", **found).split()

    def run(source, *more):
        warnings = ["-std=c99", "-Wall", "-Wextra", "-Werror"]
        output_of("cc", *warnings, source, *flags, *more, "-o", tmp_path / "program")
        return output_of(tmp_path / "program", LD_LIBRARY_PATH=str(folder))

    example = tmp_path / "example.c"
    examples = re.findall(r"```c\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    example.write_text(examples[0])
    assert "agree" in run(example, "-static")
    successes = "both sides agree", "both sides agree", "image is genuine", "served them all"
    for text, success in zip(examples, successes, strict=True):
        example.write_text(text)
        assert success in run(example)

    def fastest(scheme):
        here = [i for i in own() if i.scheme == scheme and i.runs_on("host") and not i.obstacle]
        return str(here[-1])

    chosen = dict(
        each.rsplit("/", 1) for each in run(ROOT / "test/library_user.c", "-pthread").split()
    )
    assert set(chosen) == set(map(fastest, SCHEMES))
    if platform.machine() == "x86_64":
        assert_the_hashing_suits_this_cpu(chosen)
        example.write_text(CHOICE)
        run(example)
        features = "avx2 bmi1 bmi2 abm movbe popcnt fma f16c aes pclmulqdq"
        assert set(features.split()) == backends.AVX2.cpu_features
        lacking = {f"max,-{feature}": "ref" for feature in features.split()}
        for cpu, backend in {"Nehalem": "ref", "Haswell": "avx2", "max": "avx2", **lacking}.items():
            command = ["qemu-x86_64", "-cpu", cpu, "-E", f"LD_LIBRARY_PATH={folder}", "program"]
            assert output_of(*command, cwd=tmp_path).split()[-1] == backend, cpu
        example.write_text(
            CHOICE.replace('"saber"', '"lac-128-v3a"').replace("implementation", "hashing")
        )
        run(example)
        for cpu in ("Haswell", "max,-sha-ni"):  # the second has VAES
            command = ["qemu-x86_64", "-cpu", cpu, "-E", f"LD_LIBRARY_PATH={folder}", "program"]
            assert output_of(*command, cwd=tmp_path).split()[-1] == "baseline", cpu
        assert_protected("ld", folder / "libanyring.a", "IBT, SHSTK")
    assert_one_scheme_links_alone(tmp_path, tmp_path / "opt/ring")
    for name, options in (("libanyring.a", "-g"), ("libanyring.so", "-D")):
        symbols = output_of("nm", options, "--defined-only", folder / name)
        assert not re.findall(r" [TDBR] (?!anyring_).*", symbols)
    assert re.search(r"GNU_STACK.* RW ", output_of("readelf", "-lW", folder / "libanyring.so"))


@pytest.mark.parametrize(
    ("settings", "wanted", "unwanted"),
    [
        ([f"CC={tools.AARCH64_COMPILER}"], "-mbranch-protection", "-fcf-protection"),
        (["CC=clang", "CFLAGS=--target=aarch64-linux-gnu"], "/neon/", "/avx2/"),
        ([f"CC={tools.CROSS_COMPILER}"], "/ref/", "-fcf-protection"),
    ],
)
def test_the_library_is_for_the_compilers_target(tmp_path, settings, wanted, unwanted):
    commands = output_of("make", "-n", "library", f"BUILD_DIR={tmp_path}", *settings, cwd=ROOT)
    assert wanted in commands and unwanted not in commands


@pytest.mark.full
def test_the_library_chooses_neon_on_aarch64(tmp_path):
    cross = [f"CC={tools.AARCH64_COMPILER}", f"BUILD_DIR={tmp_path}"]
    output_of("make", "-j2", "install", f"PREFIX={tmp_path}", *cross, cwd=ROOT)
    sources = [ROOT / "test/library_user.c", tmp_path / "lib/libanyring.a", "-pthread", "-static"]
    output_of(tools.AARCH64_COMPILER, f"-I{tmp_path}/include", *sources, "-o", tmp_path / "program")
    for cpu, keccak in (("cortex-a72", "baseline"), ("max", "sha3")):
        hashings = dict.fromkeys(backends.ON_KECCAK, keccak) | {"lac": "crypto", "ntru": "baseline"}
        chosen = output_of("qemu-aarch64", "-cpu", cpu, tmp_path / "program").split()
        assert set(chosen) == {f"{s.name}/neon/{hashings[s.family]}" for s in SCHEMES.values()}
    assert_protected("aarch64-linux-gnu-ld", tmp_path / "lib/libanyring.a", "BTI, PAC")


def test_the_wheel_works_anywhere_with_no_checkout(tmp_path):
    output_of(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("*.whl")
    site, work = tmp_path / "site", tmp_path / "work"
    output_of(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", site, wheel)
    work.mkdir()
    environment = {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path), "BUILD_DIR": "build"}

    def anyring(*arguments):
        return output_of(site / "bin/anyring", *arguments, cwd=work, **environment)

    assert "First use" in anyring("export", "plain", "out", "saber/m4")
    assert version.description() in (work / "out/api.h").read_text()
    assert (work / "out/kernels.S").read_text().count("\n") > 100
    assert "all 3 passed" in anyring("test", "lightsaber/ref")
    assert "best known" in anyring("benchmark", "lightsaber/m4", "--nohashing", "--nostack")
    assert [path.name for path in work.iterdir()] == ["out"]
