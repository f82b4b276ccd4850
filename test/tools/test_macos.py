"""Cross-builds for macOS on arm64, with Zig's Clang and Apple's headers. No Mac is involved."""

import sys
from functools import partial

import lief
import pytest
from checkers import mach_o
from matrix import SAMPLED, targets
from scripts import executable

from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks
from anyring.workspace import build_dir, locked, make_path

pytestmark = pytest.mark.full  # `make test` does not install Zig

# Asked for its version, it would leave a file a.o behind.
ZIG = f'#!/bin/sh\n[ "$1" = --version ] || exec "{sys.executable}" -m ziglang'


class Mac(Build):
    def make(self, goals, implementation=None, **variables):
        folder = build_dir() / "staged/zig"
        with locked(folder):
            for name, flags in (("cc", "-target aarch64-macos"), ("ar", "")):
                executable(folder / "next", f'{ZIG} {name} {flags} "$@"\n')
                (folder / "next").rename(folder / name)
        mac = {"HOST_SYSTEM": "Darwin", "HOST_MACHINE": "arm64", "AR": make_path(folder / "ar")}
        super().make(goals, implementation, **mac, **variables)


MAC = partial(Mac, "host", compiler=make_path(build_dir() / "staged/zig/cc"))


def printed_by(build, target):
    return mach_o.output_of(build.program(find(target), "testvectors")).splitlines()[1:-1]


@pytest.mark.verify("known answers")
@targets("neon", quick=SAMPLED)
def test_the_mach_o_program_prints_the_test_vectors(target):
    portable = checks.reference(Target(find(target)))
    assert printed_by(MAC(), target) == portable.run("testvectors").lines


@pytest.mark.verify("macOS")
def test_the_shared_library_has_its_functions_and_its_path(tmp_path):
    """Zig's linker accepts the list of exports, but hides nothing."""
    path = tmp_path / "host+library/obj/libanyring.0.dylib"
    variables = {"BUILD_DIR": str(tmp_path), "VARIANT": "+library", "LIBDIR": "/opt/lib"}
    MAC().make([path, *map("=".join, variables.items())], find("saber/neon"))
    library = lief.parse(str(path))
    listed = path.with_name("exports.txt").read_text().split()
    assert listed == ["_anyring_kem_*", "_anyring_signature_*"]
    assert {"_anyring_kem_find", "_anyring_signature_at"} <= {
        s.name for s in library.exported_symbols
    }
    assert "/opt/lib/libanyring.0.dylib" in [each.name for each in library.libraries]


@pytest.mark.verify("macOS")
def test_an_image_holds_the_whole_implementation(tmp_path):
    path = tmp_path / "image"
    MAC().make([path], find("saber/neon"), IMAGE=str(path))
    image = lief.parse(str(path))
    names = {each.name for each in image.exported_symbols}
    assert {"_anyring_saber_neon_crypto_kem_dec", "_anyring_neon_keccak_permute_half"} <= names
