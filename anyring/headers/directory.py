"""The headers that each implementation's directory gets from the tables."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from anyring import backends, version
from anyring.generator.core.header import c_header, defines, for_cplusplus, origin, signed
from anyring.headers.pieces import VERSION_MACROS, declarations
from anyring.schemes import Scheme


def headers(scheme: Scheme, implementation: str, layout: Iterable[str]) -> dict[str, str]:
    """`layout` is every text that decides how an expanded key lies in memory."""
    row = backends.backends_of(scheme)[implementation]
    api = ["#include <stddef.h>", "#include <stdint.h>", "", *VERSION_MACROS, ""]
    api += [f'#define CRYPTO_ALGNAME "{scheme.name}"', *defines(scheme.api_sizes), ""]
    api += for_cplusplus(declarations(scheme, implementation))
    guards = ["target.h", *(["instruction_set.h"] if row.instruction_set.parts else [])]
    namespace = [
        *(f'#include "{guard}"' for guard in reversed(guards)),
        "",
        "#ifdef CRYPTO_NAMESPACE /* SUPERCOP supplies its own prefix */",
        "#define NAMESPACE(name) CRYPTO_NAMESPACE(name)",
        "#else",
        f"#define NAMESPACE(name) {scheme.symbol_prefix(implementation)}##name",
        "#endif",
    ]
    macros: dict[str, object] = {**scheme.macros}
    if row.expanded:
        macros["EXPANDED_LAYOUT"] = _fingerprint([scheme.symbol_prefix(implementation), *layout])
    bodies = {"api.h": api, "params.h": defines(macros), "namespace.h": namespace}
    return {name: signed(c_header(name, lines), origin(__name__)) for name, lines in bodies.items()}


def _fingerprint(texts: Iterable[str]) -> str:
    """60 bits, which tell one implementation and release from any other."""
    digest = hashlib.sha256("\0".join([version.VERSION, *texts]).encode())
    return f"0x{digest.hexdigest()[:15]}"
