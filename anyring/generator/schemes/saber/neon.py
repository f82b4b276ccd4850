"""Saber with Neon: one transform down to degree 4, modulo a prime above twice the worst product."""

from functools import partial

from anyring.generator.plan.transform import halving
from anyring.generator.schemes.saber import vector
from anyring.generator.schemes.vector_kernels import VectorKernels
from anyring.generator.targets.neon.operations import LANES_32
from anyring.schemes import Saber

# 6400^2 + 1 is large enough that half the outputs need no centring, and small enough that the
# inverse's sums need no reduction.
PRODUCT = VectorKernels(LANES_32, halving(Saber.n, 3, 3), 6400**2 + 1)
files, all_proofs = partial(vector.files, PRODUCT), partial(vector.all_proofs, PRODUCT)
