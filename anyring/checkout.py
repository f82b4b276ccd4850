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


def link_target(path: Path) -> str:
    """Where a link leads, or would if Git had made it one. Empty for any other file."""
    if path.is_symlink():
        return str(path.readlink())
    is_small_file = path.is_file() and path.stat().st_size < LONGEST_PATH
    found = ONLY_A_PATH.fullmatch(path.read_bytes()) if is_small_file else None
    return found[0].decode() if found else ""


def require_links(directories: Iterable[Path]) -> None:
    for path in (path for each in directories for path in sorted(each.glob("*.[chsS]"))):
        if not path.is_symlink() and link_target(path):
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
