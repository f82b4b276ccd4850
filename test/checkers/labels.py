"""What each exported file must say of itself, and must not say of others."""

import re
from pathlib import PurePosixPath

from anyring import version

FILE_NAME = re.compile(
    r"\w[\w./-]*(?<=\w)\.(?:[chS]|md|py|mk|csv|ld|json|rsp|cmake)\b|LICENSE-[A-Z]+"
)
CODE = re.compile(r'/\*.*?\*/|//[^\n]*|#\s*include "[^"]*"', re.DOTALL)
# A host's own headers, included under a condition that holds only inside it.
OF_A_HOST = {"crypto_declassify.h", "crypto_kem.h", "crypto_sign.h", "hal.h"}
# SUPERCOP's files of data, which can hold no comment.
DATA = re.compile(r"implementors|architectures|goal-\w+|checksum\w+")


def flaws(files, theirs=frozenset()):
    known = {PurePosixPath(name).name for name in files} | theirs | OF_A_HOST
    for name, text in files.items():
        path = PurePosixPath(name)
        if DATA.fullmatch(path.name):
            continue
        start = "".join(text.splitlines()[:5])
        if start.count("SPDX-License-Identifier: MIT-0 OR Apache-2.0") != 1:
            yield f"{name} lacks its one SPDX line"
        if f"anyring {version.VERSION}" not in start:
            yield f"{name} lacks the version"
        words = "\n".join(CODE.findall(text)) if path.suffix in (".c", ".h", ".S") else text
        for other in sorted(set(FILE_NAME.findall(words)) - known):
            yield f"{name} names {other}"
