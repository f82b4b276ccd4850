"""The constants of LAC's shortened BCH code."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce

from anyring.generator.core.header import c_header
from anyring.generator.core.integers import ceil_div, round_up
from anyring.schemes import Lac


def multiply(a: int, b: int) -> int:
    """Of polynomials over GF(2). Bit i is the coefficient of x^i."""
    return reduce(int.__xor__, (a << i for i in range(b.bit_length()) if b & (1 << i)), 0)


def divide(a: int, b: int) -> tuple[int, int]:
    quotient = 0
    while (shift := a.bit_length() - b.bit_length()) >= 0:
        quotient, a = quotient | (1 << shift), a ^ (b << shift)
    return quotient, a


class Code:
    """The field, with its primitive element alpha, and the generator polynomial."""

    def __init__(self, scheme: Lac) -> None:
        self.scheme = scheme
        self.errors = scheme.correctable_errors
        self.field_bits = scheme.field_polynomial.bit_length() - 1
        self._powers = [1]
        while len(self._powers) < 2**self.field_bits - 1:
            self._powers.append(divide(self._powers[-1] << 1, scheme.field_polynomial)[1])
        factors = {self.minimal_polynomial(j) for j in range(1, 2 * self.errors + 1)}
        self.generator = reduce(multiply, factors)
        self.parity_bits = self.generator.bit_length() - 1

    def alpha(self, exponent: int) -> int:
        return self._powers[exponent % len(self._powers)]

    def minimal_polynomial(self, exponent: int) -> int:
        """Of alpha^exponent. For every syndrome of LAC it has the field's full degree."""
        values = [0]
        for i in range(self.field_bits):
            values += [value ^ self.alpha(exponent * i) for value in values]
        if len(set(values)) < len(values):
            raise ValueError(f"alpha^{exponent} lies in a subfield")
        return (1 << self.field_bits) | values.index(self.alpha(exponent * self.field_bits))

    def position(self, byte: int, bit: int) -> int:
        """The power of x at which this bit of the message stands."""
        return self.parity_bits + 8 * (self.scheme.message_bytes - 1 - byte) + bit

    def sliced(self, elements: Sequence[int]) -> list[int]:
        """Word b holds bit b of each element."""
        lanes = list(enumerate(elements))
        return [sum(((e >> b) & 1) << lane for lane, e in lanes) for b in range(self.field_bits)]


def c_table(about: str, declaration: str, rows: Iterable[Sequence[int]]) -> list[str]:
    """An array with one row to a line. It has two dimensions if the declaration says so."""
    form = "    {{{}}}," if "][" in declaration else "    {},"
    lines = [form.format(", ".join(f"{value:#x}" for value in row)) for row in rows]
    return ["", f"/* {about} */", f"static const {declaration} = {{", *lines, "};"]


def sliced_tables(scheme: Lac) -> str:
    """What bch_sliced.h needs."""
    code = Code(scheme)
    words = ceil_div(code.parity_bits, 32)
    exponents = range(2 * code.errors - 1, 0, -1)
    remainders = [divide(1 << (code.parity_bits + bit), code.generator)[1] for bit in range(8)]
    aligned = [remainder << (32 * words - code.parity_bits) for remainder in remainders]
    powers = [code.sliced([code.alpha(j * i) for j in exponents]) for i in range(code.field_bits)]
    tops = [code.position(byte, 7) for byte in range(scheme.message_bytes)]
    lines = [
        "#include <stdint.h>",
        "",
        f"#define FIELD_BITS {code.field_bits}",
        f"#define PARITY_BITS {code.parity_bits}",
        f"#define PARITY_WORDS {words}",
        "",
        f"typedef uint{32 if len(exponents) <= 32 else 64}_t syndrome_lanes;",
        *c_table(
            "Row k is x^(PARITY_BITS + k) modulo the generator, from its highest coefficient.",
            "uint32_t overflow_remainders[8][PARITY_WORDS]",
            ([(row >> (32 * i)) % 2**32 for i in reversed(range(words))] for row in aligned),
        ),
        *c_table(
            "Lane l has the minimal polynomial of alpha^(2 t - 1 - l), without its top term.",
            "syndrome_lanes minimal_polynomials[FIELD_BITS]",
            [code.sliced([code.minimal_polynomial(j) for j in exponents])],
        ),
        *c_table(
            "Lane l of column i has alpha^(i (2 t - 1 - l)).",
            "syndrome_lanes syndrome_powers[FIELD_BITS][FIELD_BITS]",
            zip(*powers, strict=True),
        ),
        *c_table(
            "Lane l of row j has alpha^(-j p), where the top bit of byte l stands at x^p.",
            f"uint32_t root_powers[{code.errors + 1}][FIELD_BITS]",
            (code.sliced([code.alpha(-j * p) for p in tops]) for j in range(code.errors + 1)),
        ),
    ]
    return c_header("bch_tables.h", lines)


def vector_tables(scheme: Lac) -> str:
    """What the AVX2 back end needs. A 16-bit lane holds a field element in its top bits."""
    code = Code(scheme)
    message_bits, words = 8 * scheme.message_bytes, ceil_div(code.parity_bits, 64)
    lanes = round_up(2 * code.errors - 1, 16)

    def limbs(value: int, count: int) -> list[int]:
        return [(value >> (64 * i)) % 2**64 for i in range(count)]

    def powers(step: int) -> list[int]:
        exponents = range(2 * code.errors - 1, 0, -1)
        elements = [code.alpha(step * j) << (16 - code.field_bits) for j in exponents]
        return elements + [0] * (lanes - len(elements))

    reciprocal, _ = divide(1 << (message_bits + code.parity_bits), code.generator)
    points = [code.alpha(-code.position(i // 8, i % 8)) for i in range(message_bits)]
    lines = [
        "#include <stdint.h>",
        "",
        f"#define FIELD_BITS {code.field_bits}",
        f"#define PARITY_BITS {code.parity_bits}",
        f"#define PARITY_LIMBS {words}",
        f"#define SYNDROME_LANES {lanes}",
        *c_table(
            "x^(message bits + PARITY_BITS) over the generator, without its top term.",
            f"uint64_t generator_reciprocal[{message_bits // 64}]",
            [limbs(reciprocal, message_bits // 64)],
        ),
        *c_table(
            "The generator, without its top term, moved up to end where the last limb does.",
            "uint64_t generator[PARITY_LIMBS]",
            [limbs(code.generator << (64 * words - code.parity_bits), words)],
        ),
        *c_table(
            "Lane l of row i has alpha^(i (2 t - 1 - l)).",
            "uint16_t syndrome_powers[PARITY_BITS][SYNDROME_LANES]",
            map(powers, range(code.parity_bits)),
        ),
        *c_table(
            "Bitsliced: lane i has alpha^-p, where bit i of the message stands at x^p.",
            "uint64_t root_points[FIELD_BITS][4]",
            (limbs(plane, 4) for plane in code.sliced(points)),
        ),
    ]
    return c_header("bch_tables.h", lines)
