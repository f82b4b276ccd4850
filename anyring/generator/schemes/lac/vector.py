"""LAC's kernels, for any instruction set with vectors."""

from functools import cache

from anyring.generator.core import rules
from anyring.generator.core.bounds import Interval, centre
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S8, U8, Value
from anyring.generator.core.vector import make_positive
from anyring.generator.lower.vector_arithmetic import centred
from anyring.generator.schemes.lac import worst_product
from anyring.generator.schemes.vector_kernels import VectorKernels
from anyring.schemes import Lac


@cache
def proofs(product: VectorKernels, scheme: Lac) -> list[Proof]:
    short = product.forward("ntt_short", S8, Interval(-1, 1))
    public = product.forward("ntt_bytes", U8, U8.range)
    expand = product.expand(short)
    multiply, q = product.multiply(public, expand), scheme.q
    about = f"Gives product + e modulo {q}, and overwrites the product. `out` may be `e`."
    inverse = product.start("ntt_inverse_add", about)
    code = inverse.code
    out, work = code.argument("out", U8, scheme.n), product.argument(inverse, "product", multiply)
    e = code.argument("e", S8, scheme.n, S8.range)

    def write(index: int, digits: list[Value]) -> None:
        total = digits[0]
        for high in digits[1:]:
            weight = code.constant(centre(product.primes[0], q), f"the first prime, modulo {q}")
            total = code.compute(rules.add, code.compute(rules.multiply, high, weight), total)
        total = centred(code, code.compute(rules.add, total, code.load(e, index)), q)
        code.store(out, index, code.compute(make_positive, total, code.constant(q)))

    inverse.integers(work, worst_product(scheme), write, out, e)
    return [short, public, expand, multiply, check(code.kernel)]
