"""Writes everything that is generated: crypto_kem/, crypto_sign/ and the tuned cores of common/.

An implementation exists for each folder src/<family>/<implementation>/. Its directory is flat:
headers from the table, kernels from the generator, and relative links into src/.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from anyring.generator import kernel_generator, symmetric
from anyring.generator.core.header import c_header, defines
from anyring.schemes import SCHEMES, MlDsa, Scheme

ROOT = Path(__file__).resolve().parent.parent
SHARED_FOLDERS = ("ct", "kem")  # of src/, linked into every family
_KEYS = "uint8_t *pk, uint8_t *sk"
_MESSAGE, _CONTEXT = "const uint8_t *m, size_t mlen", "const uint8_t *ctx, size_t ctxlen"
_SIGNING = {
    "crypto_sign": (f"uint8_t *sm, size_t *smlen, {_MESSAGE}", "sk"),
    "crypto_sign_open": ("uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen", "pk"),
    "crypto_sign_signature": (f"uint8_t *sig, size_t *siglen, {_MESSAGE}", "sk"),
    "crypto_sign_verify": (f"const uint8_t *sig, size_t siglen, {_MESSAGE}", "pk"),
}
OPERATIONS = {
    "crypto_kem": {
        "crypto_kem_keypair": _KEYS,
        "crypto_kem_enc": "uint8_t *ct, uint8_t *ss, const uint8_t *pk",
        "crypto_kem_dec": "uint8_t *ss, const uint8_t *ct, const uint8_t *sk",
    },
    "crypto_sign": {
        "crypto_sign_keypair": _KEYS,
        **{
            name + suffix: f"{parameters}, {context}const uint8_t *{key}"
            for name, (parameters, key) in _SIGNING.items()
            for suffix, context in (("", ""), ("_ctx", f"{_CONTEXT}, "))
        },
    },
}


@dataclass(frozen=True)
class Link:
    """A symbolic link to a file, named from the top of the tree."""

    target: str

    def relative_to(self, path: str) -> str:
        return "../" * path.count("/") + self.target


Entry = str | Link


def implementations(scheme: Scheme, root: Path = ROOT) -> list[str]:
    return sorted(path.name for path in (root / "src" / scheme.family).glob("*/") if path.is_dir())


def implementation_files(scheme: Scheme, name: str, root: Path = ROOT) -> dict[str, Entry]:
    """The contents of crypto_kem/<scheme>/<name>/, by file name."""
    entries: list[tuple[str, Entry]] = [*_headers(scheme, name).items()]
    for folder in (*SHARED_FOLDERS, scheme.primitive, *scheme.shared_folders, scheme.family):
        for path in sorted([*root.glob(f"src/{folder}/*.*"), *root.glob(f"src/{folder}/{name}/*")]):
            entries.append((path.name, Link(path.relative_to(root).as_posix())))
    if generator := kernel_generator(scheme, name):
        entries += generator.files(scheme).items()
    # a.c and a.S would both compile to a.o.
    stems = [file if file.endswith(".h") else PurePosixPath(file).stem for file, _ in entries]
    if clashes := sorted({stem for stem in stems if stems.count(stem) > 1}):
        raise ValueError(f"{scheme.name}/{name} would hold two files named {', '.join(clashes)}")
    return dict(entries)


def generated_files(root: Path = ROOT) -> dict[str, Entry]:
    """Every generated file, by its path from the top of the tree."""
    files: dict[str, Entry] = {**symmetric.files()}
    for scheme in SCHEMES.values():
        for name in implementations(scheme, root):
            for file, entry in implementation_files(scheme, name, root).items():
                files[f"{scheme.primitive}/{scheme.name}/{name}/{file}"] = entry
    return files


def _headers(scheme: Scheme, implementation: str) -> dict[str, str]:
    sizes = {
        "CRYPTO_PUBLICKEYBYTES": scheme.public_key_bytes,
        "CRYPTO_SECRETKEYBYTES": scheme.secret_key_bytes,
    }
    includes = ["#include <stdint.h>"]
    if isinstance(scheme, MlDsa):
        sizes["CRYPTO_BYTES"] = scheme.signature_bytes
        includes.insert(0, "#include <stddef.h>")
    else:
        sizes["CRYPTO_CIPHERTEXTBYTES"] = scheme.ciphertext_bytes
        sizes["CRYPTO_BYTES"] = scheme.shared_secret_bytes
    prefix = scheme.symbol_prefix(implementation)
    api = [*includes, "", f'#define CRYPTO_ALGNAME "{scheme.name}"', *defines(sizes)]
    for function, parameters in OPERATIONS[scheme.primitive].items():
        api += ["", f"#define {function} {prefix}{function}", f"int {function}({parameters});"]
    namespace = [
        "#ifdef CRYPTO_NAMESPACE /* SUPERCOP supplies its own prefix */",
        "#define NAMESPACE(name) CRYPTO_NAMESPACE(name)",
        "#else",
        f"#define NAMESPACE(name) {prefix}##name",
        "#endif",
    ]
    bodies = {"api.h": api, "params.h": defines(scheme.macros), "namespace.h": namespace}
    return {name: c_header(name, lines) for name, lines in bodies.items()}


def differences(files: dict[str, Entry], root: Path) -> Iterator[str]:
    """The paths that are missing or stale, or that lie in an implementation and should not."""
    for name, entry in files.items():
        path = root / name
        if isinstance(entry, Link):
            if not path.is_symlink() or str(path.readlink()) != entry.relative_to(name):
                yield name
        elif path.is_symlink() or not path.is_file() or path.read_bytes() != entry.encode():
            yield name
    for scheme in SCHEMES.values():
        for implementation in implementations(scheme, root):
            for path in sorted(root.glob(f"{scheme.primitive}/{scheme.name}/{implementation}/*")):
                if (name := path.relative_to(root).as_posix()) not in files:
                    yield name


def write(files: dict[str, Entry], root: Path) -> list[str]:
    """Bring the tree up to date, and return the paths that changed."""
    changed = list(differences(files, root))
    for name in changed:
        path, entry = root / name, files.get(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(entry, Link):
            path.symlink_to(entry.relative_to(name))
        elif entry is not None:
            path.write_bytes(entry.encode())
    return changed


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the generated files.")
    parser.add_argument("--check", action="store_true", help="only fail if any differs")
    options = parser.parse_args()
    try:
        files = generated_files()
        changed = list(differences(files, ROOT)) if options.check else write(files, ROOT)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot generate: {error}")
    if options.check and changed:
        sys.exit("\n".join([*changed, "These differ from the generator's: run `make generate`."]))
    print(f"{len(files)} generated files, {len(changed)} changed")


if __name__ == "__main__":
    main()
