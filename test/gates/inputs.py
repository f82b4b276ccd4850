"""Which files a test case depends on. Where that is unclear, it depends on more."""

import ast
import hashlib
import os
import re
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from anyring.schemes import SCHEMES

NOT_SOURCES = re.compile(r"\.(?!anyring-).*|build|dist|elf|bin|__pycache__|.*\.egg-info")
IN_EVERY_BUILD = ("Makefile", "pyproject.toml", "common/", "hal/", "lib/", "mupq/", "test/vectors/")
IMPLEMENTATIONS = ("src/", "crypto_kem/", "crypto_sign/")
PAGE = re.compile(r"""["']((?:docs/[\w-]+|[A-Z]+)\.md|docs)["']""")
GENERATOR = "anyring/generator/"  # it loads its modules by name
COMMAND_LINE = "test/scripts.py"  # whoever imports it may run any command


class Sources:
    """A tree's files, by their paths from its top. A link counts as what it leads to."""

    def __init__(self, root):
        self.root, self.names = root, set()
        for folder, subfolders, files in os.walk(root):
            subfolders[:] = [name for name in subfolders if not NOT_SOURCES.fullmatch(name)]
            inside = Path(folder).relative_to(root)
            self.names |= {str(inside / name) for name in files if not NOT_SOURCES.fullmatch(name)}
        for method in (
            "under",
            "distances",
            "inputs",
            "fingerprint",
            "text",
            "_digest",
            "_imports",
        ):
            setattr(self, method, cache(getattr(self, method)))

    def under(self, *prefixes):
        return {name for name in self.names if name.startswith(prefixes)}

    def text(self, name):
        return (self.root / name).read_text()

    def distances(self, test_file):
        """Each Python file that it may run, and through how many imports."""
        found, queue = {test_file: 0, "test/conftest.py": 2}, [test_file, "test/conftest.py"]
        for name in queue:
            for imported in sorted(self._imports(name) - found.keys()):
                found[imported] = found[name] + 1
                queue.append(imported)
        return found

    def inputs(self, test_file, scheme=""):
        """Of a case that is about one scheme, or else about any."""
        python = set(self.distances(test_file))
        folders = {name.rpartition("/")[0] for name in python} - {""}
        beside = self.under(*(f"{folder}/" for folder in sorted(folders)))
        found = python | {name for name in beside if not name.endswith(".py")}
        found |= self.under(*IN_EVERY_BUILD)
        if scheme:
            found |= self.under(f"{SCHEMES[scheme].primitive}/{scheme}/")
        else:
            found |= self.under(*IMPLEMENTATIONS)
        if "anyring/runners/benchmark" in folders:
            found |= self.under("benchmarks")
        tests = "".join(self.text(name) for name in sorted(python) if name.startswith("test/"))
        if "examples" in tests:
            found |= self.under("examples/")
        return found | self.under(*PAGE.findall(tests))

    def fingerprint(self, test_file, scheme=""):
        lines = (f"{name} {self._digest(name)}" for name in sorted(self.inputs(test_file, scheme)))
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()

    def _digest(self, name):
        path = self.root / name
        return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "absent"

    def _imports(self, name):
        modules, package = set(), name.rpartition("/")[0].replace("/", ".")
        for node in ast.walk(ast.parse(self.text(name))):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                modules |= {base, *(f"{base}.{alias.name}" for alias in node.names)}
        found = {file for module in modules for file in self._files_of(module)}
        if name == COMMAND_LINE:
            found |= self.under("anyring/") | {each for each in self.names if "/" not in each}
        elif name == f"{GENERATOR}__init__.py":
            found |= self.under(GENERATOR)
        return {each for each in found if each.endswith(".py")}

    def _files_of(self, module):
        """With those of the packages round it. Tests import from their own folder too."""
        parts = module.split(".")
        stems = ["/".join(parts[:count]) for count in range(1, len(parts) + 1)]
        folders = ("", "test/", "test/generator/")
        paths = (folder + stem for folder in folders for stem in stems)
        return {path + end for path in paths for end in (".py", "/__init__.py")} & self.names


def target_of(item):
    """Such as "saber/m4", or an empty string."""
    target = getattr(item, "callspec", None) and item.callspec.params.get("target")
    return target if isinstance(target, str) and target.partition("/")[0] in SCHEMES else ""


def subject_of(item):
    """The arguments of `Sources.inputs` for this case."""
    return item.nodeid.partition("::")[0], target_of(item).partition("/")[0]
