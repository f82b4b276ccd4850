"""Saber on the Cortex-M4: one incomplete NTT modulo a prime above twice the worst product.

Unpacking leaves a polynomial *folded*: word j holds coefficients j and j + n/2 as 16-bit lanes,
so that the first layer is two dual multiplications. A public coefficient sits at the top of its
lane, which centres it, and makes it a multiple of 8. The transform divides that 8 out again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from anyring.generator.core import rules
from anyring.generator.core.bounds import INT16, Interval, Lanes, hull, require
from anyring.generator.core.check import Proof, check, recheck
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import S16, S32, U8, Builder, Pointer, Value
from anyring.generator.lower.ntt import Ntt, Sink, Source, expansion
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.schemes.saber import worst_product
from anyring.generator.targets.m4 import simd
from anyring.generator.targets.m4.bitstream import Reader, Writer, period
from anyring.generator.targets.m4.printer import assembly
from anyring.schemes import Saber

N, HALF = Saber.n, Saber.n // 2
# Forward passes of three layers, or five layers in all, take 1% and 2% more modelled cycles.
SHAPE = Shape(
    N, negacyclic=True, passes=((2, 2), (2, 2), (2, 2)), inverse_sizes=(1, 2, 3), unroll=32
)
LANE_SCALE = 1 << (16 - Saber.q_bits)
SECRET_BITS = 4  # read from each coefficient of a stored secret
# By rank: the least prime k^2 + 1 that leaves room enough for no kernel to need a reduction.
_PRIMES = {2: 4944**2 + 1, 3: 5584**2 + 1, 4: 5984**2 + 1}


def transform(scheme: Saber) -> Transform:
    return Transform(SHAPE, _PRIMES[scheme.rank])


def row_terms(scheme: Saber) -> int:
    """How many products share one reduction. Each needs 1 KiB of stack."""
    return scheme.rank if scheme.rank <= 3 else scheme.rank // 2


def files(scheme: Saber) -> dict[str, str]:
    plan, checked = transform(scheme), all_proofs(scheme)
    title = f"{scheme.name}: {plan.shape}, modulo {plan.modulus}."
    macros = {"EXPANDED_WORDS": SHAPE.expanded_length, "ROW_TERMS": row_terms(scheme)}
    return {
        **assembly(title, checked),
        "kernels.h": kernel_header("kernels.h", checked, macros),
    }


def all_proofs(scheme: Saber) -> list[Proof]:
    return proofs(scheme, transform(scheme))


@cache
def proofs(scheme: Saber, plan: Transform) -> list[Proof]:
    """Every kernel. Each is checked on the bounds that the one before it gives."""
    public = [unpack_public("unpack_matrix", scheme.q_bits)]
    public += [unpack_public("unpack_rounded", scheme.p_bits)]
    sample, unpack_secret = (
        sample_secret(scheme),
        unpack_stored_secret("unpack_secret", scheme.q_bits),
    )
    for proof in public:
        scaled = Interval.signed(scheme.q_bits) * Interval.exactly(LANE_SCALE)
        require(proof.output("folded") <= scaled, "a public operand is not centred")
    require(sample.output("folded").magnitude <= scheme.mu // 2, "the secret is too large")

    forward = forward_transform(plan, folded_bounds([*public, sample, unpack_secret]))
    transformed = forward.output("poly")
    # Secrets go through the same code, and come out smaller.
    secret = recheck(forward, poly=folded_bounds([sample, unpack_secret])).output("poly")
    expand = expansion(plan, secret)

    def product(name: str, terms: int, addend: Interval | None = None) -> Proof:
        return _multiply(name, plan, terms, transformed, expand.output("expanded"), addend)

    products = []
    for name, terms in (("ntt_multiply", 1), ("ntt_multiply_row", row_terms(scheme))):
        products.append(product(name, terms))
        if terms < scheme.rank:
            earlier = products[-1].output("sum") * Interval.exactly(scheme.rank // terms - 1)
            products.append(product(f"{name}_add", terms, earlier))
    sums = Interval.around_zero(max(proof.output("sum").magnitude for proof in products))
    inverse = inverse_transform(plan, sums, worst_product(scheme))
    return [*public, sample, unpack_secret, forward, expand, *products, inverse, *packers(scheme)]


def _unpack(
    name: str,
    about: str,
    width: int,
    pair: Callable[[Builder, Reader, int], Value],
    compact: bool = False,
) -> Proof:
    code = Builder(name, about + " The bytes may lie in the upper half of `folded`.")
    folded = code.argument("folded", S32, HALF)
    packed = code.argument("packed", U8, N * width // 8, U8.range)
    count = max(period(width, unit=16), 4) if compact else max(period(width), 16)
    with code.loop(HALF // count, {folded: count, packed: count * width // 8}):
        reader = Reader(code, packed, width, reach=HALF + count)
        for j in range(count):
            code.store(folded, j, pair(code, reader, j))
    return check(code.kernel)


def unpack_public(name: str, width: int) -> Proof:
    about = f"Folds {width}-bit fields, each at the top of its lane."
    return _unpack(name, about, width, lambda _, reader, j: reader.top_pair(j, j + HALF))


def sample_secret(scheme: Saber, compact: bool = False) -> Proof:
    half = scheme.mu // 2

    def binomials(code: Builder, reader: Reader, j: int) -> Value:
        ones, mask = simd.binomial_masks(code, half)
        return code.compute(simd.count_difference(half), reader.pair(j, j + HALF, 0), ones, mask)

    return _unpack("sample_binomial", "Folds a binomial secret.", scheme.mu, binomials, compact)


def unpack_stored_secret(name: str, width: int, compact: bool = False) -> Proof:
    def low_bits(code: Builder, reader: Reader, j: int) -> Value:
        (low, position), (high, _) = (reader.locate(k, SECRET_BITS) for k in (j, j + HALF))
        return code.compute(simd.signed_fields, low, high, position, SECRET_BITS)

    about = f"Folds a stored secret, from the low {SECRET_BITS} bits of each coefficient."
    return _unpack(name, about, width, low_bits, compact)


def folded_bounds(unpackers: Sequence[Proof]) -> list[Lanes]:
    lane = hull(proof.output("folded") for proof in unpackers)
    return [Lanes((lane, lane))] * HALF


def forward_transform(plan: Transform, folded: list[Lanes]) -> Proof:
    code = Builder("ntt_forward", "Transforms a folded polynomial in place.")
    poly = code.argument("poly", S32, N, folded)
    root = plan.power(plan.exponents[1][0])
    require(Interval.exactly(root) <= INT16, "the square root of -1 must fit in a lane")

    def first_layer(indices: Sequence[int]) -> list[Value]:
        words = [code.load(poly, index) for index in indices if index < HALF]
        weights = code.constant(
            simd.pair(1, root), f"two lanes: 1, and {root}, a square root of -1"
        )
        plus, minus = zip(
            *(code.compute_all(simd.pair_butterfly, w, weights) for w in words), strict=True
        )
        code.mark("layer 1", *plus, *minus)
        return [*plus, *minus]

    Ntt(code, plan).forward(poly, Source(first_layer, {poly: 1}, N, layers_done=1))
    return check(code.kernel)


def _multiply(
    name: str, plan: Transform, terms: int, a: Interval, b: Interval, addend: Interval | None
) -> Proof:
    products = (
        f"{terms} transformed public polynomials" if terms > 1 else "a transformed polynomial"
    )
    about = f"{'Adds' if addend else 'Writes'} the product of {products} and expanded secrets."
    code = Builder(name, about if addend else f"{about} `sum` may be `polys`.")
    total = code.argument("sum", S32, N, addend)
    polys = code.argument("polys", S32, terms * N, a)
    secrets = code.argument("secrets", S32, terms * SHAPE.expanded_length, b)
    Ntt(code, plan).factors.multiply(total, polys, secrets, terms, total if addend else None)
    return check(code.kernel)


def inverse_transform(plan: Transform, sums: Interval, worst: int) -> Proof:
    code = Builder("ntt_inverse", "Gives a sum of products modulo 2^16, and overwrites the sum.")
    out, total = code.argument("out", S16, N), code.argument("sum", S32, N, sums)
    ntt = Ntt(code, plan, gain=pow(LANE_SCALE, -1, plan.modulus))

    def write(index: int, residue: Value) -> None:
        code.store(out, index, code.compute(rules.as_halves, ntt.arithmetic.lift(residue, worst)))

    ntt.inverse(total, Sink(write, {out: 1}))
    return check(code.kernel)


def packers(scheme: Saber, compact: bool = False) -> Iterator[Proof]:
    """An inner product is 8 times too large, since its public operand has 10 bits, not 13."""
    rounding = 1 << (scheme.q_bits - scheme.p_bits - 1)
    decoding = (1 << (scheme.p_bits - 2)) - (1 << (scheme.p_bits - scheme.t_bits - 1)) + rounding
    gain = 1 << (scheme.q_bits - scheme.p_bits)
    yield _pack("pack_rounded", scheme.p_bits, rounding)
    yield _pack("pack_hidden", scheme.t_bits, rounding * gain, 1, compact)
    yield _pack("pack_message", 1, decoding * gain, scheme.t_bits)
    yield pack_folded("pack_secret", scheme.q_bits, compact)


def _pack(
    name: str, width: int, offset: int, subtrahend_bits: int = 0, compact: bool = False
) -> Proof:
    less = f" - 2^{Saber.q_bits - subtrahend_bits} subtrahend" if subtrahend_bits else ""
    code = Builder(name, f"Packs the top {width} of the 13 bits of poly + {offset}{less}.")
    packed = code.argument("packed", U8, N * width // 8)
    poly = code.argument("poly", S16, N, INT16)
    count = period(width, subtrahend_bits, unit=8 if compact else 32)
    strides = {packed: count * width // 8, poly: count}
    subtrahend: Pointer | None = None
    if subtrahend_bits:
        subtrahend = code.argument("subtrahend", U8, N * subtrahend_bits // 8, U8.range)
        strides[subtrahend] = count * subtrahend_bits // 8
    with code.loop(N // count, strides):
        writer = Writer(code, packed, width, group=count)
        reader = subtrahend and Reader(code, subtrahend, subtrahend_bits, reach=count)
        for j in range(0, count, 2):
            offsets = simd.in_both_lanes(code, offset, "which rounds")
            both = code.compute(simd.add_pairs, code.load(poly, j, S32), offsets)
            if reader:
                position = Saber.q_bits - subtrahend_bits
                mask = simd.in_both_lanes(code, -1 << position, "the mask of a field")
                fields = code.compute(simd.keep_top_bits, reader.pair(j, j + 1, position), mask)
                both = code.compute(simd.subtract_pairs, both, fields)
            for lane in (0, 16):
                writer.append(both, lane + Saber.q_bits - width)
        writer.finish()
    return check(code.kernel)


def pack_folded(name: str, width: int, compact: bool = False) -> Proof:
    code = Builder(name, f"Packs a folded secret, in {width} bits a coefficient.")
    packed = code.argument("packed", U8, N * width // 8)
    folded = code.argument("folded", S32, HALF, Lanes((Interval.signed(SECRET_BITS),) * 2))
    count = period(width, unit=16 if compact else 32)
    with code.loop(HALF // count, {packed: count * width // 8, folded: count}):
        writers = [Writer(code, packed, width, index, count) for index in (0, HALF)]
        for j in range(count):
            both = code.load(folded, j)
            for lane, writer in enumerate(writers):
                writer.append(both, 16 * lane)
        for writer in writers:
            writer.finish()
    return check(code.kernel)
