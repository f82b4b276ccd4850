"""LAC's kernels, for any instruction set with vectors."""

from functools import cache

from anyring.generator.core import rules
from anyring.generator.core.bounds import Interval, centre
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S8, U8, Value
from anyring.generator.lower.vector_arithmetic import centred
from anyring.generator.lower.vector_product import VectorProduct
from anyring.generator.schemes.lac import worst_product
from anyring.generator.targets.vector.lanes import VectorBuilder
from anyring.generator.targets.vector.rules import make_positive
from anyring.schemes import Lac


@cache
def proofs(product: VectorProduct, scheme: Lac) -> list[Proof]:
    short = product.forward("ntt_short", S8, Interval(-1, 1))
    public = product.forward("ntt_bytes", U8, U8.range)
    expand = product.expand(short)
    multiply, q = product.multiply(public, expand), scheme.q
    about = f"Gives product + e modulo {q}, and overwrites the product. `out` may be `e`."
    code = VectorBuilder("ntt_inverse_add", about, product.target)
    out, work = code.argument("out", U8, scheme.n), product.argument(code, "product", multiply)
    e = code.argument("e", S8, scheme.n, S8.range)

    def write(index: int, total: Value, high: Value | None) -> None:
        if high:
            high = code.compute(rules.multiply, high, code.constant(centre(product.primes[0], q)))
            total = code.compute(rules.add, high, total)
        total = centred(code, code.compute(rules.add, total, code.load_vector(e, index)), q)
        code.store_vector(out, index, code.compute(make_positive, total, code.constant(q)))

    product.inverse(code, work, worst_product(scheme), write, [out, e])
    return [short, public, expand, multiply, check(code.kernel)]
