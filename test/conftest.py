import gc
from functools import partial

import pytest
from checkers import secrets, signer
from gates import memory, verify_table
from gates.inputs import Sources
from gates.passes import Passes
from gates.quick import Quick
from hypothesis import settings
from matrix import instruction_set_of

from anyring import backends, workspace
from anyring.runners import host, implementations, library
from anyring.runners.build import Build
from anyring.schemes import SCHEMES

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=20, database=None)
settings.load_profile("seeded")

KEPT_LIBRARIES = 8  # a simulated core reserves 64 MiB, and more for its memories


def pytest_addoption(parser):
    add = parser.addoption
    add("--full", action="store_true", help="every parameter set, every compiler flag")
    add("--resume", action="store_true", help="skip what has passed on the same code")
    add("--quick", type=float, metavar="SECONDS", help="only what a change touches, for so long")
    add("--since", default="", metavar="COMMIT", help="where the change for --quick starts")


def pytest_configure(config):
    sources, register = Sources(config.rootpath), config.pluginmanager.register
    register(memory)
    register(Passes(config, sources, workspace.build_dir() / "passed.txt"))
    if config.option.quick:
        register(Quick(config, sources))
    if config.option.markexpr == "verify":
        register(verify_table.VerifyTable())


def pytest_terminal_summary(terminalreporter, config):
    if not config.option.full:
        terminalreporter.write_line(
            "Slow checks ran on one parameter set a family: --full runs all."
        )


@pytest.hookimpl(tryfirst=True)  # before -m selects by marks
def pytest_collection_modifyitems(config, items):
    """A case that `make test` leaves out is always one of `make verify`."""
    for item in items:
        if item.get_closest_marker("full") and not item.get_closest_marker("verify"):
            item.add_marker(pytest.mark.verify("further cases"))
    if not config.option.full:
        items[:] = [item for item in items if not item.get_closest_marker("full")]
    for item in items:
        verify_table.label(item)


@pytest.fixture(scope="module")
def load():
    """load("saber/m4") or load("m4") gives a Library: an implementation, or the hashing alone.

    `sources` maps further file names to their text, and `flags` rebuilds everything with those.
    `platform="sim"` puts portable code on the simulated core.
    """
    loaded = {}

    def keep_only(count):
        while len(loaded) > count:
            del loaded[next(iter(loaded))]
        gc.collect()  # a simulated core refers to itself

    def load(target, *, platform=None, sources=None, flags=(), checked=True):
        key = repr((target, platform, sources, flags, checked))
        backend = instruction_set_of(target) if "/" in target else target
        if host.lacking(backends.instruction_set_of(backend)):
            pytest.skip(f"this CPU cannot run {backend}")
        if key in loaded:
            loaded[key] = loaded.pop(key)  # the latest used comes last
        else:
            if len(loaded) == 2 * KEPT_LIBRARIES:
                keep_only(KEPT_LIBRARIES)
            loaded[key] = library.load(
                implementations.find(target) if "/" in target else None,
                Build(platform or library.home_platform(backend), flags=tuple(flags)),
                backend=backend,
                sources=sources,
                checked=checked,
            )
        return loaded[key]

    yield load
    keep_only(0)


@pytest.fixture(scope="module")
def load_kem(load):
    """load_kem("saber/m4") has keypair, enc and dec, as the models do. Its `last` is the Result."""

    def load_kem(target, *, offset=0, **options):
        return signer.wrap(load(target, **options), SCHEMES[target.partition("/")[0]], offset)

    return load_kem


@pytest.fixture
def make_calls(load_kem, target):
    """make_calls(count) gives calls of the target's scheme that differ only in their secrets."""
    portable = load_kem(f"{target.partition('/')[0]}/ref")
    return partial(signer.calls if isinstance(portable, signer.Signer) else secrets.calls, portable)
