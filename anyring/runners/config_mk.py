"""The compiler flags that a pqm4 directory asks for in its config.mk. The file is never run."""

from __future__ import annotations

import re

from anyring.errors import Failure
from anyring.files import MIB, read_text
from anyring.runners.implementations import Implementation

# pqm4 names a program elf/<the directory's path, with underscores>_<test or speed>.elf.
ADDITION = re.compile(r"(?:elf/(?P<path>[\w.+-]+)_%\.elf\s*:)?\s*(?:CPP|C)FLAGS\s*\+=(?P<flags>.*)")
FLAG = re.compile(r"-[DU]\w+(=[\w.+-]*)?|-std=\w+|-[fmW][\w-]+(=[\w-]+)?", re.ASCII)


def flags_of(implementation: Implementation) -> list[str]:
    path = implementation.directory / "config.mk"
    if implementation.files or not path.exists():
        return []
    text = read_text(path, MIB)
    own_path = f"_{implementation.scheme}_{implementation.name}"
    flags: list[str] = []
    for_others = []
    for whole_line in re.sub(r"\\\r?\n", " ", text).splitlines():
        if not (line := whole_line.partition("#")[0].strip()):
            continue
        refusal = f'{path}: cannot honour "{line[:200]}"'
        if not (addition := ADDITION.fullmatch(line)):
            raise Failure(f"{refusal}: a line may only add to CPPFLAGS or CFLAGS, with +=")
        if addition["path"] and not addition["path"].endswith(own_path):
            for_others.append(refusal)
            continue
        for flag in addition["flags"].split():
            if not FLAG.fullmatch(flag):
                kinds = "-D, -U, -std, -f, -m or -W flag"
                raise Failure(f"{refusal}: {flag[:200]} is not a plain {kinds}")
            flags.append(flag)
    if for_others and not flags:  # as in a copy that was renamed
        raise Failure(
            f"{for_others[0]}: it is for another directory. Make its target end in "
            f"{own_path}_%.elf, or remove it"
        )
    return flags
