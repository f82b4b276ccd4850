"""Records in a wheel which version and commit it was built from."""

import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RecordVersion(BuildHookInterface):
    def initialize(self, _version, build_data):
        sys.path.insert(0, self.root)
        from anyring import version

        self.folder = tempfile.TemporaryDirectory()
        record = Path(self.folder.name, version.RECORD)
        record.write_text(version.of_checkout(Path(self.root)))
        build_data["force_include"][str(record)] = f"anyring/sources/{version.RECORD}"

    def finalize(self, *_):
        self.folder.cleanup()
