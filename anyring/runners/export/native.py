"""mlkem-native and mldsa-native: our Cortex-M4 hashing, behind the headers that users supply."""

from __future__ import annotations

from textwrap import indent

from anyring import backends, includes, workspace
from anyring.runners.export import sources
from anyring.runners.export.sources import Files

FOLDER = "anyring_fips202"
HEADER = "anyring_fips202.h"
STAMP = "by `anyring export native`"
# The glue, and the schemes' own wipe with the headers that it reaches.
GLUE = ("src/base", "src/base/scalar", "src/base/m4", "src/api", "common/native")
CODE = ("anyring_fips202.c", "registers.c")
CHOICES = """\
#define ANYRING_HASHING_NAME native /* so that it links beside a plain export */

/* This export is for speed, so -Os does not choose the smaller and slower assembly. */
#if defined(__ASSEMBLER__)
#undef __OPTIMIZE_SIZE__
#endif
"""
README = """\
# Cortex-M4 hashing for mlkem-native and mldsa-native, from anyring

Compile every source file in this folder, and link them with the library:

    {command}

Put this folder on the library's include path, and these lines in its configuration:

{settings}

Those that start with `MLK` are for mlkem-native, and those with `MLD` for mldsa-native. Leave out
the library's own folder `fips202`.
{notes}
`anyring export native` wrote these files, and will not overwrite one that you have edited.
"""


def settings(prefix: str) -> str:
    """What a library's configuration needs. Its macros start with the prefix."""
    options = ("FIPS202_CUSTOM_HEADER", "FIPS202X4_CUSTOM_HEADER")
    lines = [f'#define {prefix}_CONFIG_{option} "{HEADER}"' for option in options]
    return "\n".join([*lines, f"#define {prefix}_CONFIG_SERIAL_FIPS202_ONLY", ""])


def files() -> Files:
    root = workspace.root()
    near = sources.read(list(backends.files_in(root, GLUE).values()))
    near = {name: text for name, text in near.items() if name.endswith(".h") or name in CODE}
    found = {name: near[name] for name in sorted(includes.used(near))}
    found = sources.with_hashing(found, backends.CORTEX_M4, CHOICES)
    found |= sources.read([root / "LICENSE"])
    found["README.md"] = README.format(
        command=sources.command_for(backends.CORTEX_M4, found),
        settings=indent(settings("MLK") + settings("MLD"), "    ").rstrip(),
        notes=sources.M4_NOTES,
    )
    return sources.inside(FOLDER, sources.stamped(found, f"{sources.RELEASE}, {STAMP}"))
