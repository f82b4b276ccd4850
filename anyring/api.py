"""The headers that each implementation's directory gets from the tables."""

from __future__ import annotations

from anyring.generator.core.header import c_header, defines
from anyring.schemes import Scheme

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


def headers(scheme: Scheme, implementation: str) -> dict[str, str]:
    prefix = scheme.symbol_prefix(implementation)
    api = ["#include <stddef.h>", "#include <stdint.h>", ""]
    api += [f'#define CRYPTO_ALGNAME "{scheme.name}"', *defines(scheme.api_sizes)]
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
