"""Ways to multiply, side by side: NTRU's on the Cortex-M4, and NTRU's and Saber's with AVX2."""

from __future__ import annotations

from typing import Any

import numpy as np

from anyring.backends import AVX2, CORTEX_M4
from anyring.errors import Failure
from anyring.platforms import HOST, SIM
from anyring.runners import library
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES, Ntru, Saber


def has_multipliers(target: Target) -> bool:
    each = target.implementation
    families = {(CORTEX_M4.name, SIM): (Ntru,), (AVX2.name, HOST): (Ntru, Saber)}
    compared = families.get((each.name, target.platform), ())
    return each.is_own and isinstance(SCHEMES.get(each.scheme), compared)


def multipliers(target: Target) -> dict[str, Any]:
    from anyring.generator.schemes import ntru  # slow to load, and needed only here
    from anyring.runners.benchmark import side_by_side

    scheme = SCHEMES[target.implementation.scheme]
    if isinstance(scheme, Saber):
        return {"steps": side_by_side.saber(target, scheme)}
    assert isinstance(scheme, Ntru)
    if target.platform is HOST:
        return {"multipliers": side_by_side.ntru(target, scheme)}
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
