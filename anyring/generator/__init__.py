"""Rings in, kernels out: plan, lower, check, print."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from anyring.schemes import Scheme


def kernel_generator(scheme: Scheme, implementation: str) -> ModuleType | None:
    """The module schemes/<family>/<implementation>.py, if that back end has generated files.

    It has `files(scheme)`, by name, and `all_proofs(scheme)` if any of them is a kernel.
    """
    family = f"{__name__}.schemes.{scheme.family.replace('-', '_')}"
    name = f"{family}.{implementation}"
    return import_module(name) if find_spec(family) and find_spec(name) else None
