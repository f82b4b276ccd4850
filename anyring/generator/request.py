"""Reads what a user asks for, and refuses what is out of range. This imports nothing slow."""

from __future__ import annotations

import re
import unicodedata

from anyring.errors import Failure
from anyring.generator.product import Product, Ring

DEGREES = range(16, 4097)
MOST_MODULUS = 1 << 32
MOST_TERMS = 16
MOST_COEFFICIENTS = 8192  # n times the number of products
TARGETS = ("c", "m4", "avx2", "neon")

_FORMS = 'x^n + 1, x^n - 1 or a trinomial such as "x^761 - x - 1"'
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
_DASHES = dict.fromkeys(map(ord, "−‐‑‒–—―"), "-")
_TERM = re.compile(r"([+-])(?:(\d+)\*?)?(?:([a-z])(?:\^(?:(\d+)|\{(\d+)\}|\((\d+)\)))?)?")
_RESERVED = re.compile(
    r"(anyring|self_test)\w*|\w+_t|[rsdqv]\d+|i\d|lanes?\w*|terms|a|b|out|first|second|sum|digits\d"
    r"|area|prepared|main|asm|linux|unix|sp|lr|pc|fp|ip|puts|printf|mem(cpy|set|move|cmp)|alignas"
    r"|alignof|auto|bool|break|case|char|const|constexpr|continue|default|defined|do|double|else"
    r"|enum|extern|false|float|for|goto|if|inline|int|long|nullptr|register|restrict|return|short"
    r"|signed|sizeof|static|static_assert|struct|switch|thread_local|true|typedef|typeof|union"
    r"|unsigned|void|volatile|while|exp|log|pow|sin|cos|abs|div|exit|free|malloc|remainder|round"
)


def _plain(text: str) -> str:
    """Typographic forms as ASCII, with spaces gone unless they part two digits."""
    text = _SUPERSCRIPTS.sub(r"^\g<0>", text.replace("\ufeff", ""))
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).lower().replace("**", "^")
    return re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text.replace("·", "*").replace("×", "*"))


def parse_ring(text: str) -> Ring:
    def refuse(cause: str) -> Failure:
        return Failure(f"the ring {text[:60]!r} {cause}; give {_FORMS}")

    plain = _plain(text[:1000])
    if match := re.fullmatch(r"(?:(?:z_?q?\[[a-z]\])?/)?[(<⟨](.*)[)>⟩]", plain):
        plain = match[1]
    pieces = re.split(r"(?=[+-])", plain if plain.startswith(("+", "-")) else "+" + plain)[1:]
    coefficients: dict[int, int] = {}
    letters = set()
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
    """Decimal, hexadecimal, or a power of two with an offset, such as 2^23 - 8191."""
    plain = re.sub(r"[,_' ](?=\d{3}\b|\d{3}_)", "", _plain(text[:100]))
    if match := re.fullmatch(r"2\^([0-9]{1,3})([+-][0-9]+)?", plain):
        value = (1 << int(match[1])) + int(match[2] or 0)
    elif re.fullmatch(r"[+-]?[0-9]+|0x[0-9a-f]+", plain):
        value = int(plain, 16 if "x" in plain else 10)
    else:
        raise Failure(f"{what} must be a whole number, not {text[:60]!r}")
    if not least <= value <= most:
        limit = "2^32" if most == MOST_MODULUS else most
        raise Failure(f"{what} must be from {least} to {limit}, not {text[:60]}")
    return value


def parse_product(
    ring: str, modulus: str, small: str | None, weight: str | None, products: str
) -> Product:
    parsed, q = parse_ring(ring), parse_number("the modulus", modulus, 2, MOST_MODULUS)
    most_terms = min(MOST_TERMS, MOST_COEFFICIENTS // parsed.n)
    return Product(
        parsed,
        q,
        None if small is None else parse_number("the small bound", small, 1, q // 2),
        None if weight is None else parse_number("the weight", weight, 1, parsed.n),
        parse_number(f"the number of products at degree {parsed.n}", products, 1, most_terms),
    )


def parse_name(text: str) -> str:
    """It becomes a C function, an assembly symbol and the stem of two files."""
    if not re.fullmatch(r"[a-z][A-Za-z0-9_]{0,47}", text):
        raise Failure(
            f"the name {text[:60]!r} must start with a lower-case letter, and have at most 48 "
            "letters, digits and underscores"
        )
    if _RESERVED.fullmatch(text):
        raise Failure(f"the name {text!r} is reserved in C or in the generated code")
    return text
