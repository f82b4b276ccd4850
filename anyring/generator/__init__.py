"""Rings in, kernels out: plan, lower, check, print."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from anyring.backends import backends_of
from anyring.schemes import Scheme

if TYPE_CHECKING:
    from anyring.generator.algebra.products import Claim
    from anyring.generator.core.check import Proof


def _module_name(scheme: Scheme, module: str) -> str:
    return f"{__name__}.schemes.{scheme.family.replace('-', '_')}.{module}"


def kernel_generator(scheme: Scheme, implementation: str) -> ModuleType | None:
    """The module of schemes/<family>/ that this implementation's row names, if it names one.

    It has `files(scheme)`, and `all_proofs(scheme)` if any file is a kernel. Both take the row's
    options as keywords.
    """
    module = backends_of(scheme)[implementation].generator
    return import_module(_module_name(scheme, module)) if module else None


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
    proofs, module = kernel_proofs(scheme, implementation), _module_name(scheme, "claims")
    has_claims = proofs and find_spec(module)
    return list(import_module(module).claims(scheme, proofs)) if has_claims else []
