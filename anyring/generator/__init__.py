"""Rings in, kernels out: plan, lower, check, print."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from anyring.backends import backends_of
from anyring.schemes import Scheme

if TYPE_CHECKING:
    from anyring.generator.algebra.products import Claim
    from anyring.generator.core.check import Proof


def _of_family(scheme: Scheme, module: str) -> ModuleType:
    return import_module(f"{__name__}.schemes.{scheme.family.replace('-', '_')}.{module}")


def kernel_generator(scheme: Scheme, implementation: str) -> ModuleType | None:
    """The module of schemes/<family>/ that this implementation's row names, if it names one.

    It has `files(scheme)`, and `all_proofs(scheme)` if any file is a kernel. Both take the row's
    options as keywords.
    """
    module = backends_of(scheme)[implementation].generator
    return _of_family(scheme, module) if module else None


def kernel_files(scheme: Scheme, implementation: str) -> dict[str, str]:
    generator = kernel_generator(scheme, implementation)
    options = backends_of(scheme)[implementation].options
    return generator.files(scheme, **options) if generator else {}


def kernel_proofs(scheme: Scheme, implementation: str) -> list[Proof]:
    all_proofs = getattr(kernel_generator(scheme, implementation), "all_proofs", None)
    options = backends_of(scheme)[implementation].options
    return list(all_proofs(scheme, **options)) if all_proofs else []


def kernel_claims(scheme: Scheme, implementation: str) -> list[Claim]:
    """Which products the implementation's kernels are meant to give, and by which calls."""
    proofs = kernel_proofs(scheme, implementation)
    return list(_of_family(scheme, "claims").claims(scheme, proofs)) if proofs else []
