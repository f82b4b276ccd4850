"""PQClean's tuned code, from the crates that its maintainers publish, as a yardstick."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import tools, workspace
from anyring.errors import Failure
from anyring.runners import implementations
from anyring.runners.platforms import Target

NAME = "pqclean"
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
    if not found:
        raise Failure(
            "--peers needs an avx2 or neon implementation that has one: try -p host saber"
        )
    return list(found.values())


def _fetch(crate: str, version: str) -> Path:
    folder = workspace.build_dir() / "staged" / f"{crate}-{version}"
    with workspace.locked(folder):
        if not (folder / "fetched").exists():
            tools.require("cargo")
            print(f"Fetching {crate} {version} with cargo", file=sys.stderr)
            (folder / "Cargo.toml").write_text(MANIFEST.format(crate, version))
            command = ["cargo", "vendor", "--respect-source-config"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode:
                raise Failure(f"cargo cannot fetch {crate} {version}:\n{done.stderr.strip()}")
            (folder / "fetched").touch()
    return folder / "vendor" / crate
