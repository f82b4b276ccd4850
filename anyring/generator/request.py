"""Reads what a user asks for, and refuses what is out of range. This imports nothing slow."""

from __future__ import annotations

import math
import re
import unicodedata

from anyring.errors import Failure
from anyring.generator.product import Product, Ring
from anyring.generator.reserved import is_reserved

__all__ = [
    "DEGREES", "MOST_COEFFICIENTS", "MOST_MODULUS", "MOST_TERMS", "TARGETS",
    "parse_modulus", "parse_name", "parse_number", "parse_product", "parse_ring",
]  # fmt: skip

DEGREES = range(16, 4097)
MOST_MODULUS = 1 << 32
MOST_TERMS = 16
MOST_COEFFICIENTS = 8192  # n times the number of products
TARGETS = ("c", "m4", "avx2", "neon")

_FORMS = 'x^n + 1, x^n - 1 or a trinomial such as "x^761 - x - 1"'
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
_DASHES = dict.fromkeys(map(ord, "−‐‑‒–—―"), "-")
_TERM = re.compile(r"([+-])(?:(\d+)\*?)?(?:([a-z])(?:\^(?:(\d+)|\{(\d+)\}|\((\d+)\)))?)?")
# Z_3329[x]/(...), and Z[x], Z_q[x], Z_{2^13}[x], (Z/3329Z)[x], F_3329[x] or GF(3329)[x] likewise.
_QUOTIENT = re.compile(
    r"(?:r_?q?:?=)?(?:(?:\(?(?P<kind>z|g?f)[_/]?(?P<modulus>[^\[]*?)z?\)?\[(?P<letter>[a-z])\])?/)?"
    r"[(<⟨](?P<polynomial>.*)[)>⟩]"
)
_POWER = re.compile(r"(0x[0-9a-f]+|[0-9]+)(?:\^([0-9]{1,3}|\{[0-9]{1,3}\}|\([0-9]{1,3}\)))?")
_LATEX = {
    r"\\math(?:bb|bf)\s*\{?(\w)\}?": r"\1",
    r"\\(?:cdot|times)": "*",
    r"\\langle": "<",
    r"\\rangle": ">",
    r"\\left|\\right|\$": "",
}


def _plain(text: str) -> str:
    """Typographic forms as ASCII, with spaces gone unless they part two digits."""
    for pattern, replacement in _LATEX.items():
        text = re.sub(pattern, replacement, text)
    text = _SUPERSCRIPTS.sub(r"^\g<0>", text.replace("\ufeff", ""))
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).lower().replace("**", "^")
    return re.sub(
        r"(?<!\d)\s+|\s+(?!\d)", "", text.replace("·", "*").replace("⋅", "*").replace("×", "*")
    )


def parse_ring(text: str) -> Ring:
    def refuse(cause: str) -> Failure:
        return Failure(f"the ring {text[:60]!r} {cause}; give {_FORMS}")

    plain = _plain(text[:1000])
    letters = set()
    if quotient := _QUOTIENT.fullmatch(plain):
        plain, letters = quotient["polynomial"], {quotient["letter"]} - {None}
    pieces = re.split(r"(?=[+-])", plain if plain.startswith(("+", "-")) else "+" + plain)[1:]
    coefficients: dict[int, int] = {}
    for piece in pieces:
        term = _TERM.fullmatch(piece)
        if not term or len(piece) == 1 or len(piece) > 30 or not piece.isascii():
            raise refuse(f"has a term that cannot be read, {piece.lstrip('+')[:30]!r}")
        sign, factor, letter, *powers = term.groups()
        exponent = int(next(filter(None, powers), "1")) if letter else 0
        coefficients[exponent] = coefficients.get(exponent, 0) + int(sign + (factor or "1"))
        letters |= {letter} - {None}
    terms = {exponent: value for exponent, value in sorted(coefficients.items()) if value}
    if len(letters) > 1:
        raise refuse("has more than one variable")
    if len(terms) not in (2, 3) or 0 not in terms:
        raise refuse("needs two or three terms, one of them constant")
    if any(abs(value) != 1 for value in terms.values()):
        raise refuse("has a coefficient other than 1 or -1")
    *middle, n = list(terms)[1:]
    if n not in DEGREES:
        raise Failure(f"the degree must be from {DEGREES[0]} to {DEGREES[-1]}, not {n}")
    lead = terms[n]
    return Ring(n, -lead * terms[0], *((middle[0], -lead * terms[middle[0]]) if middle else ()))


def parse_number(what: str, text: str, least: int, most: int) -> int:
    """Decimal or hexadecimal, or a sum of products of powers, such as 2^23 - 2^13 + 1."""
    plain = re.sub(r"[,_' ](?=\d{3}\b|\d{3}_)", "", _plain(text[:100]))
    value = 0
    for term in re.split(r"(?=[+-])", plain if plain.startswith(("+", "-")) else "+" + plain)[1:]:
        product = -1 if term.startswith("-") else 1
        for factor in term[1:].split("*"):
            if len(text) > 100 or not (power := _POWER.fullmatch(factor)):
                raise Failure(f"{what} must be a whole number, not {text[:60]!r}")
            base = int(power[1], 16 if "x" in power[1] else 10)
            product *= base ** int((power[2] or "1").strip("{}()"))
        value += product
    if not least <= value <= most:
        limit = "2^32" if most == MOST_MODULUS else most
        raise Failure(f"{what} must be from {least} to {limit}, not {text[:60]}")
    return value


def parse_modulus(ring: str, modulus: str | None) -> int:
    """The ring's own, as in Z_3329[x]/(x^256 + 1), or the one given apart. Both must agree."""
    given = None if modulus is None else parse_number("the modulus", modulus, 2, MOST_MODULUS)
    quotient = _QUOTIENT.fullmatch(_plain(ring[:1000]))
    text = (
        re.sub(r"^\{(.*)\}$|^\((.*?)\)?$", r"\1\2", quotient["modulus"] or "") if quotient else ""
    )
    if not quotient or text in ("", "q", "p"):
        if given is None:
            raise Failure("give --modulus, or put it in the ring, as in Z_3329[x]/(x^256 + 1)")
        return given
    own = parse_number("the ring's modulus", text, 2, MOST_MODULUS)
    if quotient["kind"] != "z" and any(own % d == 0 for d in range(2, math.isqrt(own) + 1)):
        raise Failure(
            f"{own} is not prime, so that field is not the integers modulo it; write Z_{own}"
        )
    if given not in (None, own):
        raise Failure(f"the ring's modulus is {own}, but --modulus is {given}")
    return own


def parse_product(
    ring: str,
    modulus: str | None,
    small: str | None,
    weight: str | None,
    products: str,
    *,
    wide: bool = False,
    int8: bool = False,
    accumulate: bool = False,
) -> Product:
    parsed, q = parse_ring(ring), parse_modulus(ring, modulus)
    most_terms = min(MOST_TERMS, MOST_COEFFICIENTS // parsed.n)
    product = Product(
        parsed,
        q,
        None if small is None else parse_number("the small bound", small, 1, q // 2),
        None if weight is None else parse_number("the weight", weight, 1, parsed.n),
        parse_number(f"the number of products at degree {parsed.n}", products, 1, most_terms),
        is_wide=wide,
        has_byte_operand=int8,
        accumulates=accumulate,
    )
    if not product.second_operand <= product.second_kind.range:
        raise Failure("--int8 needs a second operand that fits: give --small, of at most 127")
    return product


def parse_name(text: str) -> str:
    """It becomes a C function, an assembly symbol and the stem of two files."""
    if not re.fullmatch(r"[a-z][A-Za-z0-9_]{0,47}", text):
        raise Failure(
            f"the name {text[:60]!r} must start with a lower-case letter, and have at most 48 "
            "letters, digits and underscores"
        )
    if is_reserved(text):
        raise Failure(f"the name {text!r} is reserved by C, its library or the generated code")
    return text
