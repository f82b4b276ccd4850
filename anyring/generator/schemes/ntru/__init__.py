"""NTRU's generated kernels."""

from __future__ import annotations

from anyring.generator.core.check import check
from anyring.generator.kernels import lower
from anyring.generator.schemes.ntru.m4 import plans, product
from anyring.generator.standalone import kernel_files
from anyring.schemes import Ntru


def multipliers(scheme: Ntru) -> dict[str, dict[str, str]]:
    """By method, the files of an M4 poly_mul(out, a, b) for a ternary b with a zero on top."""
    kernels = {m: lower("poly_mul", product(scheme, True), p) for m, p in plans(scheme).items()}
    return {method: kernel_files(check(kernel), "m4") for method, kernel in kernels.items()}
