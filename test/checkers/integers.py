"""Two kinds of symbolic integer, about which Z3 proves claims. Neither ever wraps.

Multiplying by a large constant is slow on bits and easy on sums. Masking is the other way round.
"""

from collections import Counter
from fractions import Fraction
from math import gcd

import numpy as np
import z3

from anyring.generator.core.bounds import Interval

WIDTH = 72  # bits that hold any number in a comparison, or any bit-vector
_EFFORT = 30_000_000  # in Z3's own units, which do not depend on the machine


class Unsupported(Exception):
    """This kind of integer cannot express the operation."""


class Prover:
    def __init__(self):
        self.context = z3.Context()  # so that no earlier proof changes the course of this one
        self.solver = z3.Solver(ctx=self.context)

    def proves(self, claim, effort=_EFFORT):
        self.solver.set(rlimit=effort)
        self.solver.push()
        self.solver.add(z3.Not(claim))
        verdict = self.solver.check()
        self.solver.pop()
        if verdict == z3.unsat:
            self.solver.add(claim)  # a lemma for later claims
        return verdict == z3.unsat


def _inside(expression, bound):
    return z3.And(bound.low <= expression, expression <= bound.high)


def range_of(x):
    return Interval.exactly(x) if isinstance(x, int) else x.range


class Integer:
    """The operators that follow from +, × and //. A comparison gives 0 or 1."""

    def __radd__(self, other):
        return self + other

    def __rmul__(self, other):
        return self * other

    def __rand__(self, other):
        return self & other

    def __neg__(self):
        return self * -1

    def __invert__(self):
        return -self - 1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __lshift__(self, count):
        return self * (1 << count)

    def __rshift__(self, count):
        return self // (1 << count)

    def __mod__(self, modulus):
        rest = self - self // modulus * modulus
        if isinstance(rest, Integer):
            rest.range = Interval(max(rest.range.low, 0), min(rest.range.high, modulus - 1))
        return rest

    def __lt__(self, other):
        difference = self - other
        return -(difference >> range_of(difference).magnitude.bit_length())

    def __gt__(self, other):
        return -self < -other

    def __ge__(self, other):
        return 1 - (self < other)


class Vectors(Prover):
    def variable(self, bound, samples):
        expression = z3.FreshConst(z3.BitVecSort(WIDTH, self.context))
        self.solver.add(_inside(expression, bound))
        return BitVector(self, expression, bound)

    def is_within(self, x, bound):
        if range_of(x) <= bound:
            return True
        return not isinstance(x, int) and self.proves(_inside(x.expression, bound))


def _bits(x):
    return x if isinstance(x, int) else x.expression


class BitVector(Integer):
    def __init__(self, prover, expression, bound):
        if not bound <= Interval.signed(WIDTH):
            raise Unsupported
        self.prover, self.expression, self.range = prover, expression, bound

    def __add__(self, other):
        return BitVector(self.prover, self.expression + _bits(other), self.range + range_of(other))

    def __mul__(self, other):
        return BitVector(self.prover, self.expression * _bits(other), self.range * range_of(other))

    def __floordiv__(self, divisor):
        bound = Interval(self.range.low // divisor, self.range.high // divisor)
        if divisor & divisor - 1 == 0:
            return BitVector(self.prover, self.expression >> divisor.bit_length() - 1, bound)
        quotient = self.prover.variable(bound, None)
        rest = (self - quotient * divisor).expression
        self.prover.solver.add(rest >= 0, rest < divisor)
        return quotient

    def __mod__(self, modulus):
        if modulus & modulus - 1:
            return super().__mod__(modulus)
        return BitVector(self.prover, self.expression & modulus - 1, Interval(0, modulus - 1))

    def _bitwise(self, other, expression):
        bits = (self.range | range_of(other)).magnitude.bit_length() + 1
        return BitVector(self.prover, expression, Interval.signed(bits))

    def __and__(self, other):
        return self._bitwise(other, self.expression & _bits(other))

    def __or__(self, other):
        return self._bitwise(other, self.expression | _bits(other))


class Atom:
    """An integer unknown. Its samples only suggest what is worth proving."""

    def __init__(self, prover, bound, samples, is_input=False, fraction=None):
        self.unknown, self.range, self.samples = z3.FreshInt(ctx=prover.context), bound, samples
        self.is_input, self.fraction = is_input, fraction
        prover.solver.add(_inside(self.unknown, bound))


class Sums(Prover):
    """An atom is an input, a quotient, or a product. Of a product only its range is known."""

    def __init__(self):
        super().__init__()
        self.known = {}  # the same quotient or product is the same atom

    def variable(self, bound, samples, is_input=True):
        return self.sum({Atom(self, bound, samples, is_input): 1}, 0)

    def sum(self, weights, constant, bound=None):
        weights = {atom: weight for atom, weight in weights.items() if weight}
        return Sum(self, weights, constant, bound) if weights else constant

    def quotient(self, numerator, divisor):
        common = gcd(divisor, *numerator.weights.values())
        weights = {atom: weight // common for atom, weight in numerator.weights.items()}
        numerator, divisor = self.sum(weights, numerator.constant // common), divisor // common
        if (key := (numerator.key, divisor)) not in self.known:
            bound = Interval(numerator.range.low // divisor, numerator.range.high // divisor)
            atom = Atom(self, bound, numerator.samples // divisor, fraction=(numerator, divisor))
            self.known[key] = self.sum({atom: 1}, 0)
            rest = numerator.expression - atom.unknown * divisor
            self.solver.add(rest >= 0, rest < divisor)
        return self.known[key]

    def is_within(self, x, bound, effort=_EFFORT):
        if range_of(x) <= bound:
            return True
        if isinstance(x, int) or not np.all((bound.low <= x.samples) & (x.samples <= bound.high)):
            return False
        return self.proves(_inside(x.expression, bound), effort)


class Sum(Integer):
    """A constant, plus atoms with integer weights."""

    def __init__(self, prover, weights, constant, bound):
        self.prover, self.weights, self.constant = prover, weights, constant
        terms = (atom.range * Interval.exactly(weight) for atom, weight in weights.items())
        own = sum(terms, Interval.exactly(constant))
        self.range = Interval(max(own.low, bound.low), min(own.high, bound.high)) if bound else own
        self.key = frozenset(weights.items()), constant

    @property
    def expression(self):
        return z3.Sum([weight * x.unknown for x, weight in self.weights.items()]) + self.constant

    @property
    def samples(self):
        return sum(weight * x.samples for x, weight in self.weights.items()) + self.constant

    def __add__(self, other):
        bound = self.range + range_of(other)
        if isinstance(other, int):
            return self.prover.sum(self.weights, self.constant + other, bound)
        both = {x: self.weights.get(x, 0) + w for x, w in other.weights.items()}
        return self.prover.sum(self.weights | both, self.constant + other.constant, bound)

    def __mul__(self, other):
        prover, bound = self.prover, self.range * range_of(other)
        if isinstance(other, int):
            weights = {atom: weight * other for atom, weight in self.weights.items()}
            return prover.sum(weights, self.constant * other, bound)
        for one, another in ((self, other), (other, self)):
            if len(one.weights) > 1 and all(atom.is_input for atom in one.weights):
                terms = (prover.sum({x: 1}, 0) * another * w for x, w in one.weights.items())
                return sum(terms) + one.constant * another
        if (key := frozenset((self.key, other.key))) not in prover.known:
            prover.known[key] = prover.variable(bound, self.samples * other.samples, False)
        return prover.known[key]

    def __floordiv__(self, divisor):
        quotient = self._without_new_atom(divisor)
        if quotient is None:
            whole = self._nearest_multiple(self.weights, divisor) + self.constant // divisor
            quotient = whole + self.prover.quotient(self - whole * divisor, divisor)
        if isinstance(quotient, int):
            return quotient
        bound = Interval(self.range.low // divisor, self.range.high // divisor)
        return self.prover.sum(quotient.weights, quotient.constant, bound)

    def _nearest_multiple(self, weights, divisor):
        nearest = {
            atom: (2 * weight + divisor) // (2 * divisor) for atom, weight in weights.items()
        }
        return self.prover.sum(nearest, 0)

    def _without_new_atom(self, divisor):
        """Guesses at the quotient, up to a constant. Z3 must confirm a guess."""
        unrounded = Counter(self.weights)
        for atom, weight in self.weights.items():
            if atom.fraction and weight % divisor:
                numerator, denominator = atom.fraction
                unrounded[atom] -= weight
                unrounded.update(
                    {x: Fraction(w * weight, denominator) for x, w in numerator.weights.items()}
                )
        for weights in ({}, self.weights, unrounded):
            guess = self._nearest_multiple(weights, divisor)
            rest = self - guess * divisor
            constant = (rest if isinstance(rest, int) else rest.samples[0]) // divisor
            span = Interval(constant * divisor, (constant + 1) * divisor - 1)
            if self.prover.is_within(rest, span, _EFFORT // 100):
                return guess + constant
        return None

    def __and__(self, other):
        """Only with all ones or all zeros."""
        if self.range <= Interval(-1, 0):
            return -self * other
        raise Unsupported

    def __or__(self, other):
        raise Unsupported
