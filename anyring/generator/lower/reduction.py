"""A product's last step on 32-bit words or lanes: its centred residue, for any modulus to 2^32."""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core import scalar as op
from anyring.generator.core.integers import WORD, rounded_div
from anyring.generator.core.ir import Builder, Twiddles, Value
from anyring.generator.lower import crt
from anyring.generator.lower.arithmetic import signed_words


def centred_word(code: Builder, value: Value, modulus: int, worst: int = WORD // 2) -> Value:
    """Exactly, for a value within ±worst and an odd modulus below 2^31."""
    short = rounded_div(WORD, modulus)
    if worst * abs(short * modulus - WORD) < 1 << 31:
        operation, forms = op.small_plantard_multiply, {"z 2^32 / q": short}
    else:
        upper, lower = signed_words(rounded_div(WORD * WORD, modulus))
        operation = op.plantard_multiply
        forms = {"upper word of z 2^64 / q": upper, "lower word of z 2^64 / q": lower}
    words = [code.constant(word, Twiddles(form, modulus, [1])) for form, word in forms.items()]
    return code.compute(operation, value, *words, code.constant(modulus))


def reduce_digits(
    code: Builder,
    digits: Sequence[Value],
    primes: Sequence[int],
    worst: int,
    modulus: int,
    addend: Value | None = None,
) -> Value:
    """The centred residue of d₀ + p₀ d₁ + p₀ p₁ d₂ + …, which is within ±worst, plus any addend."""
    total, *others = digits
    weights = crt.weights(primes, modulus)
    if addend and not others:  # one prime is below 2^29, so this fits
        total, worst = code.compute(op.add, total, addend), worst + modulus
    elif addend:
        others, weights = [*others, addend], [*weights, 1]

    def weight_of(k: int) -> Value:
        return code.constant(weights[k], f"the weight of digit {k}, modulo {modulus}")

    if modulus.bit_count() == 1:
        for k, digit in enumerate(others, 1):
            total = code.compute(op.add_weighted, total, digit, weight_of(k))
        bits = modulus.bit_length() - 1
        return code.compute(op.keep_low_bits, total, bits) if bits < 32 else total
    if not others and modulus % 2 and modulus < 1 << 31:
        return centred_word(code, total, modulus, worst)

    operands: list[Value] = []
    for k, digit in enumerate([total, *others]):
        operands += [digit, weight_of(k), code.constant(rounded_div(weights[k] * WORD, modulus))]
    halves = code.constant(-(modulus // 2)), code.constant(modulus // 2 - modulus)
    return code.compute(op.remainder(len(weights)), *halves, *operands)
