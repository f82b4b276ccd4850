"""Runs mlkem-native or mldsa-native on our hashing, in the model of the Cortex-M4."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from anyring import api, backends
from anyring.errors import Failure
from anyring.runners import implementations, library
from anyring.runners.build import Build
from anyring.runners.export import native
from anyring.schemes import SCHEMES, KemScheme, MlDsa, MlKem, Scheme, SignatureScheme
from anyring.simulator.watchdog import Limits

RUNS = 3
MESSAGE_BYTES = 59
# One source file: the configuration, all of the library, and NIST's functions on top of it.
UNIT = """\
#define {prefix}_CONFIG_FILE <stddef.h> /* none but these lines */
#define {prefix}_CONFIG_PARAMETER_SET {number}
#define {prefix}_CONFIG_NAMESPACE_PREFIX theirs
{settings}
#include "{whole}"
{adapter}
"""
KEM_ADAPTER = """
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) { return theirs_keypair(pk, sk); }
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) { return theirs_enc(ct, ss, pk); }
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return theirs_dec(ss, ct, sk);
}"""
SIGNATURE_ADAPTER = """
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) { return theirs_keypair(pk, sk); }
int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    return theirs_signature(sig, m, mlen, NULL, 0, sk);
}
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return theirs_verify(sig, m, mlen, NULL, 0, pk);
}"""


@dataclass(frozen=True)
class Project:
    stem: str  # as in mlkem/mlkem_native.h
    prefix: str  # of its macros
    family: str
    adapter: str

    def whole_in(self, tree: Path) -> Path | None:
        """The file that includes all its sources: in its own checkout, in AWS-LC, or in the crate
        that holds AWS-LC."""
        in_aws_lc = f"crypto/fipsmodule/{self.family.replace('-', '_')}/{self.stem}"
        folders = ("", self.stem, in_aws_lc, f"aws-lc/{in_aws_lc}")
        names = (f"{self.stem}_native.c", f"{self.stem}_native_bcm.c")
        paths = (tree / folder / name for folder in folders for name in names)
        return next(filter(Path.is_file, paths), None)


PROJECTS = (
    Project("mlkem", "MLK", MlKem.family, KEM_ADAPTER),
    Project("mldsa", "MLD", MlDsa.family, SIGNATURE_ADAPTER),
)


@dataclass(frozen=True)
class Outcome:
    """Of one parameter set. The cycles are the means of each operation."""

    scheme: Scheme
    cycles: list[int]
    own_cycles: list[int] | None  # on the library's own hashing, if the tree has that

    def __str__(self) -> str:
        names = "/".join(each.name for each in api.OPERATIONS[self.scheme.primitive])
        figures = " / ".join(f"{each:,}" for each in self.cycles)
        text = f"{self.scheme.name}: the right answers; {names} take {figures} modelled cycles"
        if self.own_cycles:
            pairs = zip(self.cycles, self.own_cycles, strict=True)
            text += f", {' / '.join(f'{a / b:.2f}' for a, b in pairs)} of those on its own hashing"
        return text


def outcomes(tree: Path, scratch: Path, seconds: float) -> Iterator[Outcome]:
    """`scratch` holds the export. The tree is only read."""
    found = {project: whole for project in PROJECTS if (whole := project.whole_in(tree))}
    if not found:
        raise Failure(
            "--check needs a checkout of mlkem-native or mldsa-native from version 2.0 on, or of "
            f"AWS-LC: {tree} lacks mlkem/mlkem_native.c and mldsa/mldsa_native.c"
        )
    hashing = sorted((scratch / native.FOLDER).glob("*.[cS]"))
    for project, whole in found.items():
        for scheme in (each for each in SCHEMES.values() if each.family == project.family):
            settings = native.settings(project.prefix)
            ours = load(scheme, project, whole, settings, hashing, scratch / "ours")
            own_cycles = None
            if (whole.parent / "src/fips202/fips202.c").exists():
                serial = f"#define {project.prefix}_CONFIG_SERIAL_FIPS202_ONLY"
                own = load(scheme, project, whole, serial, [], scratch / "own")
                own_cycles = measure(scheme, own, seconds)
            yield Outcome(scheme, measure(scheme, ours, seconds), own_cycles)


def load(
    scheme: Scheme, project: Project, whole: Path, settings: str, hashing: list[Path], folder: Path
) -> library.Simulated:
    number = scheme.name.rpartition("-")[2]
    unit, link = folder / f"{scheme.identifier}.c", folder / project.stem
    if not link.is_symlink():  # their folder stays off the include path, and may have any name
        folder.mkdir(exist_ok=True)
        link.symlink_to(whole.parent.resolve())
    parts = {"settings": settings, "whole": f"{link.name}/{whole.name}", "adapter": project.adapter}
    unit.write_text(UNIT.format(prefix=project.prefix, number=number, **parts))
    files = implementations.loose([unit, *hashing])
    roots = [name for name, *_ in _calls(scheme, random.Random())]
    code = library.load(files, Build(), roots=roots, checked=False)
    assert isinstance(code, library.Simulated)
    return code


def measure(scheme: Scheme, code: library.Simulated, seconds: float) -> list[int]:
    """Fails unless every answer is that of our portable code, for the same random bytes."""
    code.caller.core.watchdog.limits = Limits(seconds=seconds)
    portable = library.load(implementations.find(f"{scheme.name}/{backends.REFERENCE}"))
    totals = [0] * len(api.OPERATIONS[scheme.primitive])
    for run in range(RUNS):
        pairs = zip(_run(scheme, code, run), _run(scheme, portable, run), strict=True)
        for index, ((name, got, cycles), (_, expected, _)) in enumerate(pairs):
            if got != expected:
                raise Failure(f"{scheme.name}: {name} gave a wrong answer, so nothing was written")
            totals[index] += cycles
    return [total // RUNS for total in totals]


def _run(scheme: Scheme, code: library.Library, seed: int) -> Iterator[tuple[str, object, int]]:
    source = random.Random(seed)
    code.randombytes = source.randbytes
    for name, arguments, outputs in _calls(scheme, source):
        result = code.call(name, *arguments)
        yield name, (result.value, outputs), result.cycles


def _calls(
    scheme: Scheme, source: random.Random
) -> list[tuple[str, list[object], list[bytearray]]]:
    """Each operation's function and arguments, and those that it writes."""
    pk, sk = bytearray(scheme.public_key_bytes), bytearray(scheme.secret_key_bytes)
    if isinstance(scheme, KemScheme):
        ct, ss = bytearray(scheme.ciphertext_bytes), bytearray(scheme.shared_secret_bytes)
        again = ss.copy()
        return [
            ("crypto_kem_keypair", [pk, sk], [pk, sk]),
            ("crypto_kem_enc", [ct, ss, pk], [ct, ss]),
            ("crypto_kem_dec", [again, ct, sk], [again]),
        ]
    assert isinstance(scheme, SignatureScheme)
    sig, message = bytearray(scheme.signature_bytes), source.randbytes(MESSAGE_BYTES)
    return [
        ("crypto_sign_keypair", [pk, sk], [pk, sk]),
        ("crypto_sign_signature", [sig, bytearray(8), message, len(message), sk], [sig]),
        ("crypto_sign_verify", [sig, len(sig), message, len(message), pk], []),
    ]
