"""libanyring's header, and the description that it holds of each implementation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import wrap

from anyring import api
from anyring.generator.core.header import NOTICE, c_header, for_cplusplus, origin, signed
from anyring.headers.pieces import LICENCE, MU_STATE, MUST_CHECK, VERSION_MACROS, comment
from anyring.schemes import SCHEMES

EXPANDED_TYPE = re.compile(r"crypto_\w+_expanded_[ps]k\b")
ABOUT = (
    "libanyring. Any thread may call anything. No operation of an optimised build needs more than "
    "112 KiB of stack; signing with ML-DSA-87 comes closest."
)
HASHING = (
    'In every scheme: the CPU\'s own instructions that it hashes with. "baseline" for none beyond '
    'those of the implementation, or else "avx512", "sha_vaes", "sha", "sha3" or "crypto".'
)
FINDING = """
/* Given "saber", the fastest implementation that this CPU runs, on its fastest hashing. The name
 * may go on to fix either or both, as in "saber/ref", "saber/baseline" and "saber/avx2/avx512".
 * Letters may have either case. NULL if there is none that runs here. */
const anyring_kem *anyring_kem_find(const char *name);
const anyring_signature *anyring_signature_find(const char *name);

/* The fastest implementation of each scheme in turn, from index 0, and then NULL. */
const anyring_kem *anyring_kem_at(size_t index);
const anyring_signature *anyring_signature_at(size_t index);

/* The fastest implementation of one scheme. A static program that calls only these, and none of the
 * four above, links no other scheme. */"""


@dataclass(frozen=True)
class Kind:
    """The description of one kind of scheme."""

    type: str
    sizes: dict[str, str]  # its members, and the macros of api.h that give them


KEYS = {"public_key_bytes": "PUBLICKEYBYTES", "secret_key_bytes": "SECRETKEYBYTES"}
KINDS = {
    api.KEM: Kind(
        "anyring_kem",
        KEYS | {"ciphertext_bytes": "CIPHERTEXTBYTES", "shared_secret_bytes": "BYTES"},
    ),
    api.SIGNATURE: Kind("anyring_signature", KEYS | {"signature_bytes": "BYTES"}),
}


def files() -> dict[str, str]:
    texts = {"lib/anyring.h": _header(), "lib/descriptions.h": _descriptions()}
    return {name: signed(text, origin(__name__)) for name, text in texts.items()}


def _members(primitive: str) -> list[api.Function]:
    return [each for each in api.FUNCTIONS if each.member and each.primitive == primitive]


def _parameters(function: api.Function) -> str:
    """An expanded key's type is the implementation's, and that is chosen when the program runs."""
    return EXPANDED_TYPE.sub("void", function.parameters)


def _header() -> str:
    lines = [f"/* {LICENCE} */", *comment(ABOUT), ""]
    lines += ["#include <stddef.h>", "#include <stdint.h>", "", *VERSION_MACROS]
    lines += [*MUST_CHECK.split("\n"), ""]
    body = [*comment(api.RULES), *MU_STATE.split("\n")]
    for primitive in KINDS:
        body += ["", *_struct(primitive)]
    body += FINDING.split("\n")
    for scheme in SCHEMES.values():
        kind = KINDS[scheme.primitive].type
        body.append(f"const {kind} *{kind}_{scheme.identifier}(void);")
    return c_header("anyring.h", [*lines, *for_cplusplus(body)])


def _struct(primitive: str) -> Iterator[str]:
    kind, families = KINDS[primitive], tuple[str, ...]()
    yield "/* One implementation of one parameter set. A later version may add members last. */"
    yield f"typedef struct {kind.type} {{"
    yield '    const char *name, *implementation; /* such as "ml-kem-768" and "avx2" */'
    yield f"    size_t {', '.join(kind.sizes)};"
    for function in _members(primitive):
        notes = [function.comment] if function.comment else []
        if function.families != families:
            families = function.families
            notes.insert(0, f"From here on: {' and '.join(families)}, and NULL in other schemes.")
        if function.member == "expand_pk":  # these came with it, and keep their places
            yield from ["", *comment(HASHING, "    "), "    const char *hashing;"]
            room = "The room that an expanded key needs, at a multiple of 8 as malloc gives it."
            yield from ["", *comment(f"{room} 0 if the scheme has none.", "    ")]
            yield "    size_t expanded_pk_bytes, expanded_sk_bytes;"
        yield from ["", *comment(" ".join(notes), "    ")] if notes else ()
        attribute = "ANYRING_MUST_CHECK " if function.must_check else ""
        member = f"{attribute}int (*{function.member})({_parameters(function)});"
        yield from _wrapped(member, "    ")
    yield f"}} {kind.type};"


def _wrapped(line: str, indent: str = "") -> list[str]:
    """Only between parameters."""
    kept = re.sub(r"(?<!,) ", "\0", line)
    lines = wrap(kept, 100, initial_indent=indent, subsequent_indent=f"{indent}    ")
    return [each.replace("\0", " ") for each in lines]


def _descriptions() -> str:
    lines = [f"/* {NOTICE} */", "/* Defines `description`, for the api.h that entry.c has. */"]
    for primitive, kind in KINDS.items():
        values = ["    .name = CRYPTO_ALGNAME,", "    .implementation = NAME_OF(IMPLEMENTATION),"]
        values.append("    .hashing = NAME_OF(HASHING),")
        values += [f"    .{member} = CRYPTO_{macro}," for member, macro in kind.sizes.items()]
        lines += ["", f"#ifdef {primitive}_keypair"]
        for function in _members(primitive):
            callee, guard = function.name, f"#ifdef {function.name}"
            if function.in_library or EXPANDED_TYPE.search(function.parameters):
                callee = f"call_{function.member}"
                call = function.in_library or f"{function.name}({function.arguments})"
                head = _wrapped(f"static int {callee}({_parameters(function)}) {{")
                lines += [guard, *head, f"    return {call};", "}", "#endif"]
            values += [guard, f"    .{function.member} = {callee},"]
            if function.member in ("expand_pk", "expand_sk"):
                key = function.member.replace("expand", "expanded")
                values.append(f"    .{key}_bytes = sizeof({primitive}_{key}),")
            values.append("#endif")
        lines += ["", f"static const {kind.type} description = {{", *values, "};", "#endif"]
    return "\n".join([*lines, ""])
