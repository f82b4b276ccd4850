"""Rings in, kernels out: plan, lower, check, print."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from anyring.backends import backends_of
from anyring.generator.core.header import origin, signed
from anyring.schemes import Scheme

if TYPE_CHECKING:
    from anyring.generator.core.check import Proof
    from anyring.generator.prove.products import Claim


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
    generator, row = kernel_generator(scheme, implementation), backends_of(scheme)[implementation]
    if not generator:
        return {}
    proved = (
        f"There `anyring bounds {scheme.name}/{implementation}` proves the bounds in each kernel's "
        "contract, and `make verify` that the multipliers' operations give the ring's product."
    )
    tested = "It is tested, and not proved: there `make test` checks the scheme's known answers."
    files = {}
    for name, text in generator.files(scheme, **row.options).items():
        checks = proved if name.startswith("kernels") else tested
        if name in ("kernels.S", "kernels_no_fpu.h"):
            checks += " It also proves that the binary is those operations."
        files[name] = signed(text, f"{origin(generator.__name__)} {checks}")
    return files


def kernel_proofs(scheme: Scheme, implementation: str) -> list[Proof]:
    all_proofs = getattr(kernel_generator(scheme, implementation), "all_proofs", None)
    options = backends_of(scheme)[implementation].options
    return list(all_proofs(scheme, **options)) if all_proofs else []


def kernel_claims(scheme: Scheme, implementation: str) -> list[Claim]:
    """Which products the implementation's kernels are meant to give, and by which calls.

    A family's claims.py has a function for each of its generator modules, under the same name.
    """
    proofs, module = kernel_proofs(scheme, implementation), _module_name(scheme, "claims")
    if not proofs or not find_spec(module):
        return []
    row = backends_of(scheme)[implementation]
    claims = getattr(import_module(module), row.generator, None)
    return list(claims(scheme, proofs, **row.options)) if claims else []
