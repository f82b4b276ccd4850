"""The tuned code of PQClean, AWS-LC and libcrux as yardsticks, from their makers' crates."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import api, processes, tools, workspace
from anyring.backends import AVX2, NEON
from anyring.errors import Failure
from anyring.generator.core.header import defines
from anyring.platforms import AARCH64
from anyring.runners import implementations
from anyring.runners.implementations import Implementation
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES, MlDsa, MlKem, Scheme

NAME, AWS_LC, LIBCRUX = "pqclean", "aws-lc", "libcrux"
LIBCRUX_VERSION = "0.0.13"
NAMES = (AWS_LC, NAME, LIBCRUX)  # a scheme's yardstick is the first of these that has it
AWS_LC_CRATE = "aws-lc-sys", "0.48.0"
AWS_LC_OPTIONS = (
    "BUILD_TESTING=OFF",
    "BUILD_LIBSSL=OFF",
    "BUILD_TOOL=OFF",
    "DISABLE_GO=ON",
    "DISABLE_PERL=ON",
    "CMAKE_BUILD_TYPE=Release",
)
# By our back end: their name for it, and the crate of each family that has one.
CRATES = {
    AVX2.name: ("avx2", {"saber": "pqcrypto-saber 0.1.11", "ntru": "pqcrypto-ntru 0.5.8"}),
    NEON.name: (
        "aarch64",
        {
            "saber": "pqcrypto-saber 0.1.11",
            "ml-kem": "pqcrypto-mlkem 0.1.1",
            "ml-dsa": "pqcrypto-mldsa 0.1.2",
        },
    ),
}
# No AVX2 code for this LAC is published whole, so Saber at the same security level stands in.
STAND_INS = {"lac-128-v3a": "lightsaber", "lac-192-v3a": "saber", "lac-256-v3a": "firesaber"}
NIST_API = {
    "crypto_kem": ("crypto_kem_keypair", "crypto_kem_enc", "crypto_kem_dec"),
    "crypto_sign": ("crypto_sign_keypair", "crypto_sign", "crypto_sign_open"),
}
ADAPTERS = "benchmarks/kernels/peers"
LIBCRUX_MANIFEST = f"""\
[package]
name = "peer"
version = "0.0.0"
edition = "2021"
[lib]
path = "libcrux.rs"
crate-type = ["staticlib"]
[workspace]
[dependencies]
libcrux-ml-kem = "={LIBCRUX_VERSION}"
libcrux-ml-dsa = "={LIBCRUX_VERSION}"
[profile.release]
lto = true
codegen-units = 1
panic = "abort"
"""
MANIFEST = """\
[package]
name = "peer"
version = "0.0.0"
edition = "2021"
[lib]
path = "Cargo.toml"
[workspace]
[dependencies]
{} = "={}"
"""


def _declaration(name: str) -> str:
    [function] = (each for each in api.FUNCTIONS if each.name == name)
    return f"int {name}({function.parameters});"


def _unpacked_api() -> list[str]:
    """libcrux's unpacked keys, under the names of our expanded ones."""
    names = ("expand_pk", "expand_sk", "keypair_expanded", "enc_expanded", "dec_expanded")
    return [
        "typedef struct { uint8_t bytes[16384] __attribute__((aligned(32))); } unpacked_key;",
        "typedef unpacked_key crypto_kem_expanded_pk, crypto_kem_expanded_sk;",
        "#define crypto_kem_keypair_expanded crypto_kem_keypair_expanded",
        *(_declaration(f"crypto_kem_{name}") for name in names),
    ]


def rival_scheme(scheme: str, backend: str) -> str:
    return STAND_INS.get(scheme, scheme) if backend == AVX2.name else scheme


def rivals_of(implementation: str) -> list[str]:
    """The entries that one of ours may be compared with, the best yardstick first."""
    scheme, _, backend = implementation.partition("/")
    return [f"{rival_scheme(scheme, backend)}/{name}" for name in NAMES]


def peers_of(targets: Sequence[Target]) -> list[Target]:
    found: dict[str, Target] = {}
    for target in targets:
        ours = target.implementation
        if not (ours.is_own and ours.name in CRATES):
            continue
        scheme, (their_name, crates) = rival_scheme(ours.scheme, ours.name), CRATES[ours.name]
        for crate in (crate for family, crate in crates.items() if family in scheme):
            tree = _fetch(*crate.split()) / "pqclean"
            peer = implementations.extra(tree / ours.primitive / scheme / their_name)
            flags = ("-march=haswell",) if ours.instruction_set == AVX2 else ()
            build = replace(target.build, common=tree / "common", flags=flags)
            found[scheme] = replace(target, implementation=replace(peer, name=NAME), build=build)
        if isinstance(standard := SCHEMES[ours.scheme], MlKem | MlDsa):
            found[f"{scheme}/{AWS_LC}"] = _aws_lc(target, standard)
            if ours.instruction_set == AVX2:
                found[f"{scheme}/{LIBCRUX}"] = _libcrux(target, standard)
    if not found:
        raise Failure(
            "--peers needs an avx2 or neon implementation that has one: try -p host saber"
        )
    return list(found.values())


def _aws_lc(target: Target, scheme: MlKem | MlDsa) -> Target:
    tree, is_modelled = _fetch(*AWS_LC_CRATE) / "aws-lc", target.platform is AARCH64
    flags = ("-DMODELLED_CORE",) if is_modelled else ()
    build = replace(target.build, flags=flags, libraries=(_libcrypto(tree, is_modelled),))
    return replace(target, implementation=_adapter(tree.parent, scheme, AWS_LC, ""), build=build)


def _libcrux(target: Target, scheme: MlKem | MlDsa) -> Target:
    """Built for the same CPU as ours."""
    folder = workspace.build_dir() / "staged" / f"{LIBCRUX}-{LIBCRUX_VERSION}"
    with workspace.locked(folder):
        tools.require("cargo")
        print("Building libcrux with cargo, which takes a few minutes once", file=sys.stderr)
        for name, text in {
            "Cargo.toml": LIBCRUX_MANIFEST,
            "libcrux.rs": _adapter_text("libcrux.rs"),
        }.items():
            if not (folder / name).exists() or (folder / name).read_text() != text:
                (folder / name).write_text(text)
        for_haswell = 'build.rustflags=["-Ctarget-cpu=haswell"]'
        _run(
            ["cargo", "build", "--release", "--target-dir=target", "--config", for_haswell], folder
        )
    build = replace(target.build, libraries=(folder / "target/release/libpeer.a",))
    further = _unpacked_api() if isinstance(scheme, MlKem) else []
    adapter = _adapter(folder, scheme, LIBCRUX, f"{LIBCRUX}_", further)
    return replace(target, implementation=adapter, build=build)


def _adapter(
    home: Path, scheme: Scheme, name: str, prefix: str, further: Sequence[str] = ()
) -> Implementation:
    """A directory in pqm4's form, whose one file calls the library."""
    lines = ["#include <stddef.h>", "#include <stdint.h>"]
    lines += [f'#define CRYPTO_ALGNAME "{scheme.name}"', *defines(scheme.api_sizes)]
    lines += [f"#define PEER(name) {prefix}{scheme.name.replace('-', '_')}_##name"]
    lines += [_declaration(function) for function in NIST_API[scheme.primitive]]
    folder, source = home / "adapters" / scheme.name / name, f"{name.replace('-', '_')}.c"
    workspace.write_atomically(folder / "api.h", "\n".join([*lines, *further, ""]))
    workspace.write_atomically(folder / source, _adapter_text(source))
    return implementations.extra(folder)


def _adapter_text(name: str) -> str:
    return (workspace.root() / ADAPTERS / name).read_text()


def _libcrypto(tree: Path, for_aarch64: bool) -> Path:
    """Built by its own CMake files, as for a release."""
    folder = tree.parent / ("built-for-aarch64" if for_aarch64 else "built-for-host")
    library, options = folder / "crypto/libcrypto.a", [*AWS_LC_OPTIONS]
    if for_aarch64:
        options += ["CMAKE_SYSTEM_NAME=Linux", "CMAKE_SYSTEM_PROCESSOR=aarch64"]
        options += [f"CMAKE_C_COMPILER={tools.AARCH64_COMPILER}"]
    with workspace.locked(folder):
        if not (folder / "built").exists():
            tools.require("cmake")
            print("Building AWS-LC with cmake, which takes a few minutes once", file=sys.stderr)
            _run(["cmake", *(f"-D{option}" for option in options), str(tree)], folder)
            _run(["cmake", "--build", ".", "--target", "crypto", f"-j{os.cpu_count()}"], folder)
            (folder / "built").touch()
    return library


def _run(command: list[str], folder: Path) -> None:
    processes.output_of(command, folder, title=f"`{' '.join(command[:2])}` in {folder}")


def _fetch(crate: str, version: str) -> Path:
    folder = workspace.build_dir() / "staged" / f"{crate}-{version}"
    with workspace.locked(folder):
        if not (folder / "fetched").exists():
            tools.require("cargo")
            print(f"Fetching {crate} {version} with cargo", file=sys.stderr)
            (folder / "Cargo.toml").write_text(MANIFEST.format(crate, version))
            _run(["cargo", "vendor", "--respect-source-config"], folder)
            (folder / "fetched").touch()
    return folder / "vendor" / crate
