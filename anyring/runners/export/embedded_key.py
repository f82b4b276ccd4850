"""A public key as C, to lie in a firmware's flash."""

from __future__ import annotations

import hashlib
from textwrap import wrap

from anyring import platforms
from anyring.errors import Failure
from anyring.generator.core.header import comment, for_cplusplus
from anyring.runners import host, library
from anyring.runners.build import Build
from anyring.runners.export import public_header, sources
from anyring.runners.export.public_key import PublicKey
from anyring.runners.export.sources import Files
from anyring.runners.implementations import Implementation
from anyring.schemes import SCHEMES

STAMP = "by `anyring embed`"


def plain(key: PublicKey, name: str) -> Files:
    head = ["#include <stdint.h>"]
    declaration = f"const uint8_t {name}[{len(key.data)}]"
    return _files(name, _about(key), head, declaration, ["{", *_rows(key.data), "}"])


def expanded(key: PublicKey, name: str, implementation: Implementation) -> Files:
    """The type is a union with a 64-bit member, which aligns it as the code needs."""
    data, macro = _expand(key, implementation), public_header.layout_macro(implementation)
    head = [
        f'#include "{public_header.file_name(implementation)}"',
        "",
        f"#if !defined({macro}) || \\",
        f"    {macro} != {public_header.layout(implementation)}",
        '#error "this key is for another implementation or release: run anyring embed again"',
        "#endif",
    ]
    about = [*_about(key), f"It is expanded for {implementation}, on a little-endian core."]
    declaration = f"const anyring_{SCHEMES[implementation.scheme].identifier}_expanded_pk {name}"
    return _files(name, about, head, declaration, ["{{", *_rows(data), "}}"])


def _expand(key: PublicKey, implementation: Implementation) -> bytes:
    """The implementation does it itself, and on a 32-bit core if it runs on one."""
    if implementation.obstacle:
        raise Failure(f"cannot expand a key for {implementation}: {implementation.obstacle}")
    platform = platforms.SIM.name
    if not implementation.runs_on(platform):
        platform = host.native(implementation.instruction_set.home)
    code = library.load(implementation, Build(platform), checked=False)
    result = bytearray(implementation.expanded_bytes["pk"])
    if code.call(f"{implementation.primitive}_expand_pk", result, key.data).value:
        raise Failure(f"{implementation} refuses this key")
    return bytes(result)


def _about(key: PublicKey) -> list[str]:
    digest = hashlib.sha256(key.data).hexdigest()
    return [f"A public key of {key.title}. Its raw bytes have the SHA-256", f"{digest}."]


def _rows(data: bytes) -> list[str]:
    text = " ".join(f"{byte:#04x}," for byte in data)
    return wrap(text, 100, initial_indent="    ", subsequent_indent="    ")


def _files(
    name: str, about: list[str], head: list[str], declaration: str, value: list[str]
) -> Files:
    guard = f"ANYRING_KEY_{name}_H"  # not in capitals, as two names may differ only in case
    header = [comment("\n".join(about)), f"#ifndef {guard}", f"#define {guard}", "", *head, ""]
    header += [*for_cplusplus([f"extern {declaration};"]), "", "#endif", ""]
    definition = "\n".join(value)
    source = f'#include "{name}.h"\n\n{declaration} = {definition};\n'
    files = {f"{name}.h": "\n".join(header), f"{name}.c": source}
    return sources.stamped(files, f"{sources.RELEASE}, {STAMP}")
