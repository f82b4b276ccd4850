"""NTRU's three ways to multiply on the Cortex-M4, each on its own, side by side."""

from __future__ import annotations

from typing import Any

import numpy as np

from anyring.errors import Failure
from anyring.runners import library
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES, Ntru


def has_multipliers(target: Target) -> bool:
    each = target.implementation
    is_ntru = isinstance(SCHEMES.get(each.scheme), Ntru)
    return is_ntru and each.is_own and each.name == "m4" and target.build.platform == "sim"


def multipliers(target: Target) -> dict[str, Any]:
    from anyring.generator.schemes import ntru  # slow to load, and needed only here

    scheme = SCHEMES[target.implementation.scheme]
    assert isinstance(scheme, Ntru)
    n, q, random = scheme.n, 2**scheme.q_bits, np.random.default_rng(0)
    big, small = random.integers(-q // 2, q // 2, n), np.append(random.integers(-1, 2, n - 1), 0)
    wide = np.append(np.convolve(big, small), 0)
    costs = {}
    for method, files in ntru.multipliers(scheme).items():
        linked = library.load(None, target.build, sources=files, roots=["poly_mul"], checked=False)
        assert isinstance(linked, library.Simulated)
        product = np.zeros(n, np.int16)
        result = linked.call("poly_mul", product, big.astype(np.int16), small.astype(np.int16))
        if ((product - wide[:n] - wide[n:]) % q).any():
            raise Failure(f"the {method} multiplier gives a wrong product")
        costs[method] = {
            "cycles": result.cycles,
            "stack": result.stack,
            "flash": linked.image.flash,
        }
    return {"multipliers": costs}
