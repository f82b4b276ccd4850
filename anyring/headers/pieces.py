"""What api.h, the exports' headers and anyring.h have in common."""

from __future__ import annotations

from collections.abc import Callable
from textwrap import wrap

from anyring import api, backends, version
from anyring.schemes import Scheme

LICENCE = "SPDX-License-Identifier: MIT-0 OR Apache-2.0"
MAJOR, MINOR, PATCH = version.VERSION.split(".")
VERSION_MACROS = [
    f'#define ANYRING_VERSION "{version.VERSION}"',
    f"#define ANYRING_VERSION_MAJOR {MAJOR}",
    f"#define ANYRING_VERSION_MINOR {MINOR}",
    f"#define ANYRING_VERSION_PATCH {PATCH}",
]
# Any of the headers may be included beside any other, so each of these has a guard.
MU_STATE = """
#ifndef ANYRING_MU_STATE
#define ANYRING_MU_STATE
typedef struct anyring_mu_state {
    uint64_t sponge[26], mark; /* opaque */
} anyring_mu_state;
#endif"""
MUST_CHECK = """
#ifndef ANYRING_MUST_CHECK
#ifdef __GNUC__
#define ANYRING_MUST_CHECK __attribute__((warn_unused_result))
#else
#define ANYRING_MUST_CHECK
#endif
#endif"""
EXPANDED_KEY = """
#ifndef {guard}
#define {guard}
typedef union {{ /* opaque. It is fastest at a multiple of 64 bytes */
    uint8_t bytes[{bytes}];
    int16_t halves[{bytes} / 2];
    int32_t words[{bytes} / 4];
    uint64_t tag;
}} {symbol};
#endif
#define {name} {symbol}"""


def comment(text: str, indent: str = "") -> list[str]:
    *lines, last = wrap(text, 97, initial_indent=f"{indent}/* ", subsequent_indent=f"{indent} * ")
    return [*lines, f"{last} */"]


def declarations(
    scheme: Scheme, implementation: str, renamed: Callable[[str], str] = str, attribute: str = ""
) -> list[str]:
    """The types and functions of one implementation, under the names that `renamed` gives."""
    prefix, functions = scheme.symbol_prefix(implementation), api.functions_of(scheme)
    lines = comment(api.RULES)
    if any(api.STATE in function.parameters for function in functions):
        lines += MU_STATE.split("\n")
    for kind, size in backends.backends_of(scheme)[implementation].expanded_bytes(scheme).items():
        name, symbol = renamed(f"{scheme.primitive}_expanded_{kind}"), f"{prefix}expanded_{kind}"
        text = EXPANDED_KEY.format(guard=symbol.upper(), bytes=size, symbol=symbol, name=name)
        lines += text.split("\n")
    for function in functions:
        name = renamed(function.name)
        lines += ["", *(comment(renamed(function.comment)) if function.comment else [])]
        lines.append(f"#define {name} {prefix}{function.name}")
        start = attribute if function.must_check else ""
        lines.append(f"{start}int {name}({renamed(function.parameters)});")
    return lines
