"""Notices a checkout in which Git wrote each symbolic link as a small text file.

make runs this too, before the Python environment exists, so it uses only the standard library.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from anyring import workspace
from anyring.errors import Failure

ONLY_A_PATH = re.compile(rb"(\.\./)+[\w./+-]+")
LONGEST_PATH = 1024


def require_links(directories: Iterable[Path]) -> None:
    for path in (path for each in directories for path in sorted(each.glob("*.[chsS]"))):
        is_small_file = (
            not path.is_symlink() and path.is_file() and path.stat().st_size < LONGEST_PATH
        )
        if is_small_file and ONLY_A_PATH.fullmatch(path.read_bytes()):
            raise Failure(
                f"{path} should be a symbolic link, but holds only a path: Git checked it out with "
                "core.symlinks=false. To repair that, run this at the top of its checkout:\n"
                "    git config core.symlinks true && git checkout -- 'crypto_*'\n"
                "Where the file system has no links, `pip install .` gives an anyring that works."
            )


if __name__ == "__main__":
    try:
        require_links(workspace.root().glob("crypto_*/*/*"))
    except Failure as failure:
        sys.exit(str(failure))
