"""Puts in a wheel the implementations' directories, and which commit it was built from."""

import json
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddSources(BuildHookInterface):
    def initialize(self, _version, build_data):
        sys.path.insert(0, self.root)
        from anyring import checkout, version, workspace

        root, included, links = Path(self.root), build_data["force_include"], {}
        for path in sorted(root.glob("crypto_*/*/*/*")):
            name = path.relative_to(root).as_posix()
            if target := checkout.link_target(path):
                links[name] = target
            else:
                included[str(path)] = f"anyring/sources/{name}"
        self.folder = tempfile.TemporaryDirectory()
        texts = {version.RECORD: version.of_checkout(root), workspace.LINKS: json.dumps(links)}
        for name, text in texts.items():
            Path(self.folder.name, name).write_text(text)
            included[str(Path(self.folder.name, name))] = f"anyring/sources/{name}"

    def finalize(self, *_):
        self.folder.cleanup()
