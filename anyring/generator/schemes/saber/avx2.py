"""Saber with AVX2: transforms down to degree 2 modulo two primes, joined modulo 2^16."""

from functools import partial

from anyring.generator.plan.transform import halving
from anyring.generator.schemes.saber import vector
from anyring.generator.schemes.vector_kernels import VectorKernels
from anyring.generator.targets.avx2.operations import LANES_16
from anyring.schemes import Saber

# The least pair of primes that holds the worst product. Small primes need few reductions.
PRODUCT = VectorKernels(LANES_16, halving(Saber.n, 1, 6), 3329, 7681)
files, all_proofs = partial(vector.files, PRODUCT), partial(vector.all_proofs, PRODUCT)
