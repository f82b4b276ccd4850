"""PQClean's and AWS-LC's tuned code, from the crates that their makers publish, as yardsticks."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import tools, workspace
from anyring.errors import Failure
from anyring.runners import implementations
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES, MlDsa, MlKem

NAME, AWS_LC = "pqclean", "aws-lc"
NAMES = (AWS_LC, NAME)  # a scheme's yardstick is the first of these that has it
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
    "avx2": ("avx2", {"saber": "pqcrypto-saber 0.1.11", "ntru": "pqcrypto-ntru 0.5.8"}),
    "neon": (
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
    "crypto_kem": (
        "crypto_kem_keypair(uint8_t *, uint8_t *)",
        "crypto_kem_enc(uint8_t *, uint8_t *, const uint8_t *)",
        "crypto_kem_dec(uint8_t *, const uint8_t *, const uint8_t *)",
    ),
    "crypto_sign": (
        "crypto_sign_keypair(uint8_t *, uint8_t *)",
        "crypto_sign(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *)",
        "crypto_sign_open(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *)",
    ),
}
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


def rival_scheme(scheme: str, backend: str) -> str:
    return STAND_INS.get(scheme, scheme) if backend == "avx2" else scheme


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
            flags = ("-march=haswell",) * (ours.name == "avx2")
            build = replace(target.build, common=tree / "common", flags=flags)
            found[scheme] = replace(target, implementation=replace(peer, name=NAME), build=build)
        if isinstance(standard := SCHEMES[ours.scheme], MlKem | MlDsa):
            found[f"{scheme}/{AWS_LC}"] = _aws_lc(target, standard)
    if not found:
        raise Failure(
            "--peers needs an avx2 or neon implementation that has one: try -p host saber"
        )
    return list(found.values())


def _aws_lc(target: Target, scheme: MlKem | MlDsa) -> Target:
    """A directory in pqm4's form, whose one file calls the library."""
    tree, is_modelled = _fetch(*AWS_LC_CRATE) / "aws-lc", target.build.platform == "aarch64"
    sizes = {"PUBLICKEYBYTES": scheme.public_key_bytes, "SECRETKEYBYTES": scheme.secret_key_bytes}
    if isinstance(scheme, MlKem):
        sizes |= {"CIPHERTEXTBYTES": scheme.ciphertext_bytes, "BYTES": scheme.shared_secret_bytes}
    else:
        sizes["BYTES"] = scheme.signature_bytes
    lines = [
        "#include <stddef.h>",
        "#include <stdint.h>",
        f'#define CRYPTO_ALGNAME "{scheme.name}"',
    ]
    lines += [f"#define CRYPTO_{name} {size}" for name, size in sizes.items()]
    lines += [f"#define AWS_LC(name) {scheme.name.replace('-', '_')}_##name"]
    lines += [f"int {declaration};" for declaration in NIST_API[scheme.primitive]]
    folder = tree.parent / "adapters" / scheme.name / AWS_LC
    folder.mkdir(parents=True, exist_ok=True)
    workspace.write_atomically(folder / "api.h", "\n".join([*lines, ""]))
    adapter = workspace.root() / "benchmarks/kernels/peers/aws_lc.c"
    workspace.write_atomically(folder / adapter.name, adapter.read_text())
    flags = ("-DMODELLED_CORE",) if is_modelled else ()
    build = replace(target.build, flags=flags, libraries=(_libcrypto(tree, is_modelled),))
    return replace(target, implementation=implementations.extra(folder), build=build)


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
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(f"`{' '.join(command[:2])}` failed in {folder}:\n{done.stderr.strip()}")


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
