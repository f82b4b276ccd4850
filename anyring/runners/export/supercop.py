"""SUPERCOP: `ref`, `avx2` and `neon`, each with its own hashing, under <primitive>/anyring/."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path

from anyring import backends, tools
from anyring.errors import Failure
from anyring.platforms import HOST
from anyring.runners.export import sources, trial
from anyring.runners.export.sources import Files
from anyring.runners.implementations import Implementation
from anyring.runners.vectors import checks
from anyring.schemes import SCHEMES, Saber

INSTRUCTION_SETS = (
    backends.PORTABLE,
    *(each for each in backends.INSTRUCTION_SETS.values() if each.supercop_abi),
)
LANDMARKS = ("crypto_kem", "do-part")
NAMESPACE = "#define SYMMETRIC_NAMESPACE(name) CRYPTO_NAMESPACE(name)\n"
CHECKSUMS = ("checksumsmall", "checksumbig")
# What must be built before any KEM can be: the tools, and the source of randomness.
SET_UP = (["init"], ["crypto_stream", "chacha20"], ["crypto_rng", "chacha20"])


def primitive(scheme: str) -> str:
    """SUPERCOP's "saber" is that of round 1, and its "lac128" an older LAC."""
    row = SCHEMES[scheme]
    return f"{row.identifier}2" if isinstance(row, Saber) else row.identifier


def folder(implementation: Implementation) -> str:
    name = primitive(implementation.scheme)
    return f"{implementation.primitive}/{name}/anyring/{implementation.name}"


def files(implementations: Sequence[Implementation]) -> Files:
    found: Files = {}
    for each in implementations:
        own = sources.with_hashing(sources.scheme_files(each), each.instruction_set, NAMESPACE)
        own = sources.with_facts(own, sources.stated(sources.EXCLUSIVE_BUFFERS))
        # It pastes api.h into a header of its own, so that may hold only the sizes.
        sizes = (f"#define {n} {size}\n" for n, size in SCHEMES[each.scheme].api_sizes.items())
        own |= {"api.h": "".join(sizes), "implementors": "The anyring contributors\n"}
        own |= {"goal-constbranch": "", "goal-constindex": ""}
        if abi := each.instruction_set.supercop_abi:
            own["architectures"] = f"{abi}\n"
        found |= sources.inside(folder(each), own)
        # These equal the tree's own where it has them, so those are left untouched.
        sums = {n: f"{v}\n" for n, v in checks.digests(each.scheme).items() if n in CHECKSUMS}
        found |= sources.inside(f"{each.primitive}/{primitive(each.scheme)}", sums)
    return sources.stamped(found, sources.RELEASE)


def prepare(tree: Path, scratch: Path) -> None:
    """Links to the tree, but for its schemes and its results, which do-part would overwrite."""
    if not (tree / "do-part").exists():
        raise Failure(f"--check needs a SUPERCOP tree: {tree} lacks do-part")
    tools.require("gcc")
    for path in tree.resolve().iterdir():
        if path.name in ("crypto_kem", "crypto_sign"):
            (scratch / path.name).mkdir()
            for source in path.glob("*.c"):
                shutil.copy(source, scratch / path.name)
        elif path.name != "bench":
            (scratch / path.name).symlink_to(path)
    if any(tree.glob("bench/*/lib/*/knownrandombytes.o")):
        skipped = shutil.ignore_patterns("work", "data*", "log")
        shutil.copytree(tree / "bench", scratch / "bench", ignore=skipped)


def check(scratch: Path, implementations: Sequence[Implementation], seconds: float) -> None:
    if not (scratch / "bench").exists():
        print("Setting up SUPERCOP in a scratch folder, which takes some minutes", flush=True)
        for arguments in SET_UP:
            trial.run(["./do-part", *arguments], scratch, seconds)
    name = primitive(implementations[0].scheme)
    _, output = trial.run(["./do-part", implementations[0].primitive, name], scratch, seconds)
    lines = [
        line for data in scratch.glob("bench/*/data") for line in data.read_text().splitlines()
    ]
    for each in implementations:
        if each.obstacle or not each.runs_on(HOST.name):
            print(f"skipped {each}: {each.obstacle or 'it is for another kind of CPU'}")
            continue
        # It announces each compiler on its output, and records each success in its data.
        tried = output.count(f" {folder(each)} constbranchindex ")
        ours = [line.split() for line in lines if f" {folder(each)} " in line]
        passed = sum(words[6] == "try" and words[8] == "ok" for words in ours)
        faults = [words for words in ours if words[6] in ("namespace", "timecop_fail")]
        if faults or not 0 < passed == tried:
            said = "\n".join(" ".join(words[6:]) for words in faults or ours) or output
            raise trial.failure(f"SUPERCOP passed {each} in {passed} of {tried} builds", said)
        print(f"ok      {each}: SUPERCOP's checksums, in {passed} builds", flush=True)
