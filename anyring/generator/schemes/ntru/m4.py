"""NTRU on the Cortex-M4: three multipliers for each ring, and the best of them for each product."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from anyring.generator.core.bounds import INT16
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.integers import ceil_div
from anyring.generator.core.ir import S16, S32, U8, Builder
from anyring.generator.kernels import prepare_and_multiply
from anyring.generator.lower.word_multiplier import WordTransforms
from anyring.generator.plan.splitting import Splitting
from anyring.generator.plan.transform import Shape, primes_with_short_root
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.ntru.chain import ABOUT_CHAIN, inversion_chain
from anyring.generator.schemes.ntru.digits import digit_multiplier
from anyring.generator.schemes.ntru.divsteps import divsteps_function
from anyring.generator.schemes.ntru.sort import sort_function
from anyring.generator.targets.m4 import simd
from anyring.generator.targets.m4.bitstream import Reader, Writer, each_field
from anyring.generator.targets.m4.listing import Listing
from anyring.generator.targets.m4.printer import assembly
from anyring.schemes import Ntru

KEY_BITS = 30  # of a sort key, above its two-bit tag

# By n: the NTT's length, and the splits of the Toeplitz and Toom-Cook products, down to the leaf.
# `anyring plan` ranks the alternatives. Good's trick and radix 3 lose to a higher degree.
_NTT_LENGTHS = {509: 1024, 677: 1408, 701: 1408, 821: 1664}
_TOEPLITZ = {509: (4, 3, 2, 22), 677: (4, 3, 3, 20), 701: (3, 3, 3, 26), 821: (3, 3, 3, 2, 16)}
_TOOM_COOK = {509: (4, 3, 2, 22), 677: (4, 3, 3, 20), 701: (3, 3, 3, 26), 821: (3, 3, 3, 32)}
NTT_IS_FASTEST = {821}  # for a small operand
# By n and modulus, the words of a row that are unrolled. Flash is short for n = 821.
_DIGITS_UNROLLED = {
    509: {3: 32, 4: 32},
    677: {3: 43, 4: 21},
    701: {3: 44, 4: 22},
    821: {3: 13, 4: 4},
}


def product(scheme: Ntru, small: bool) -> Product:
    """A small operand is ternary, and its top coefficient is zero."""
    ring, q = Ring(scheme.n, 1), 1 << scheme.q_bits
    return Product(ring, q, small=1, weight=scheme.n - 1) if small else Product(ring, q)


def plans(scheme: Ntru) -> dict[str, WordTransforms | Splitting]:
    passes = ((2, 2, 2), (2, 2), (2, 2))
    shape = Shape(_NTT_LENGTHS[scheme.n], False, passes, inverse_sizes=(2, 2, 3))
    prime = next(primes_with_short_root(shape, 2 * product(scheme, small=True).worst))
    toeplitz, toom_cook = _TOEPLITZ[scheme.n], _TOOM_COOK[scheme.n]
    return {
        "NTT": WordTransforms(shape, (prime,)),
        "Toeplitz": Splitting(toeplitz[:-1], toeplitz[-1], toeplitz=True),
        "Toom-Cook": Splitting(toom_cook[:-1], toom_cook[-1], toeplitz=False),
    }


@cache
def all_proofs(scheme: Ntru) -> list[Proof]:
    proofs = [*prepare_and_multiply("any", product(scheme, small=False), plans(scheme)["Toeplitz"])]
    if scheme.n in NTT_IS_FASTEST:
        proofs += prepare_and_multiply("small", product(scheme, small=True), plans(scheme)["NTT"])
    for modulus, unroll in _DIGITS_UNROLLED[scheme.n].items():
        proofs.append(digit_multiplier(f"multiply_digits_{modulus}", scheme.n, modulus, unroll))
    return [*proofs, _unpack(scheme), _pack(scheme), *([] if scheme.hrss else [_sort_keys(scheme)])]


def files(scheme: Ntru) -> dict[str, str]:
    proofs = all_proofs(scheme)
    prepared = [p.kernel.arguments[0].buffer for p in proofs if p.kernel.name.endswith("_prepare")]
    macros = {"PREPARED_WORDS": max(buffer.padded_bytes for buffer in prepared) // 4}
    macros["SMALL_HAS_OWN_MULTIPLIER"] = int(scheme.n in NTT_IS_FASTEST)

    steps = Listing(f"{scheme.name}: {'inversion' if scheme.hrss else 'inversion and sorting'}.")
    steps.require_dsp()
    divsteps_function(steps, columns=ceil_div(scheme.n, 32) + 2)
    chain = ["", f"/* {ABOUT_CHAIN} */", f"#define INVERSION_CHAIN {inversion_chain(scheme.n)}"]
    if not scheme.hrss:
        sort_function(steps, "sort_keys", scheme.n - 1)
    return {
        **assembly(f"{scheme.name}: multiplication and packing.", proofs),
        "kernels.h": kernel_header("kernels.h", proofs, macros, chain),
        **steps.files("networks"),
    }


def _read_fields(
    code: Builder, count: int, width: int, out_bits: int, store: Callable[[Reader, int], None]
) -> Proof:
    packed = code.argument("packed", U8, ceil_div(count * width, 8), U8.range)
    reader = Reader(code, packed, width)
    for index in each_field(code, count, {packed: width, code.kernel.arguments[0]: out_bits}):
        store(reader, index)
    return check(code.kernel)


def _unpack(scheme: Ntru) -> Proof:
    code = Builder("unpack_centred", f"Reads n - 1 signed fields of {scheme.q_bits} bits.")
    poly = code.argument("poly", S16, scheme.n - 1)

    def store(reader: Reader, index: int) -> None:
        code.store(
            poly, index, code.compute(simd.signed_field, *reader.locate(index), reader.width)
        )

    return _read_fields(code, scheme.n - 1, scheme.q_bits, 16, store)


def _sort_keys(scheme: Ntru) -> Proof:
    code = Builder("unpack_sort_keys", f"Reads n - 1 fields of {KEY_BITS} bits, each times 4.")
    keys = code.argument("keys", S32, scheme.n - 1)

    def store(reader: Reader, index: int) -> None:
        code.store(keys, index, code.compute(simd.clear_bits, reader.placed(index, 2), 3))

    return _read_fields(code, scheme.n - 1, KEY_BITS, 32, store)


def _pack(scheme: Ntru) -> Proof:
    code = Builder("pack_fields", f"Packs the low {scheme.q_bits} bits of n - 1 coefficients.")
    packed = code.argument("packed", U8, scheme.public_key_bytes)
    poly = code.argument("poly", S16, scheme.n - 1, INT16)
    writer = Writer(code, packed, scheme.q_bits)
    for index in each_field(code, scheme.n - 1, {packed: scheme.q_bits, poly: 16}):
        if index % 2 == 0:
            both = code.load(poly, index, S32)
            writer.seek(index)
            writer.append(both, 0)
            writer.append(both, 16)
    writer.finish()
    return check(code.kernel)
