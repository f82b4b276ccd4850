"""The checker refuses each kind of planted fault, and reduces only where it must."""

import copy
import re

import pytest
from matrix import SAMPLED, scheme_of, targets

from anyring import tree
from anyring.commands.bounds import implementation_report
from anyring.generator.core import rules
from anyring.generator.core import scalar as op
from anyring.generator.core.bounds import BoundError, Interval
from anyring.generator.core.check import check, recheck
from anyring.generator.core.ir import S8, S16, S32, U8, U16, Builder, Constant
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.kernels import lower
from anyring.generator.lower.arithmetic import Arithmetic, Twiddle
from anyring.generator.lower.ntt import Ntt
from anyring.generator.lower.word_multiplier import WordTransforms
from anyring.generator.plan.splitting import Split, Splitting
from anyring.generator.plan.transform import Shape, Transform, halving, primes
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.ntru import digits
from anyring.generator.targets.neon import operations as neon
from anyring.schemes import SCHEMES, ModuleLattice

Q = 8380417
verify = pytest.mark.verify("bounds", row="generator")


def doubling(times, modulus=None):
    code = Builder("doubling", "")
    x = code.argument("x", S32, 1, Interval.around_zero(Q // 2))
    value = code.load(x, 0)
    if modulus:
        value = Arithmetic(code, modulus).residue(value)
    for _ in range(times):
        value = code.compute(op.add, value, value)
    code.store(x, 0, value)
    return code.kernel


@verify
def test_an_overflow_is_refused():
    check(doubling(9))
    with pytest.raises(BoundError, match="doubling: add: .* does not fit"):
        check(doubling(10))


@verify
def test_a_reduction_goes_only_where_a_bound_would_fail():
    assert check(doubling(9, Q)).reductions.total() == 0
    assert check(doubling(10, Q)).reductions.total() == 1


@verify
def test_an_overflow_that_only_the_last_pass_of_a_loop_reaches():
    def summing(count):
        code = Builder("summing", "")
        total = code.argument("total", S32, 1, Interval.exactly(0))
        terms = code.argument("terms", S32, count, Interval.around_zero(1 << 24))
        with code.loop(count, {terms: 1}):
            code.store(total, 0, code.compute(op.add, code.load(total, 0), code.load(terms, 0)))
        return code.kernel

    proof = check(summing(127))
    with pytest.raises(BoundError, match="does not fit"):
        check(summing(128))
    with pytest.raises(BoundError, match="does not fit"):
        recheck(proof, terms=Interval.around_zero(1 << 25))


@verify
@pytest.mark.parametrize(
    ("index", "kind", "holds", "cause"),
    [
        (8, S16, S16.range, "outside"),
        (1, S32, S16.range, "unaligned"),
        (0, S16, None, "before it is"),
    ],
)
def test_a_bad_access_is_refused(index, kind, holds, cause):
    code = Builder("reading", "")
    code.load(code.argument("x", S16, 8, holds), index, kind)
    with pytest.raises(BoundError, match=cause):
        check(code.kernel)


def storing(bound, kind, through=None):
    code = Builder("storing", "")
    value = code.load(code.argument("x", S32, 1, bound), 0)
    code.store(code.argument("out", kind, 1), 0, code.compute(through, value) if through else value)
    return code.kernel


@verify
@pytest.mark.parametrize("kind", [S16, U16, S8, U8], ids=lambda kind: kind.c_type)
def test_a_store_must_fit_its_type(kind):
    low, high = kind.range.low, kind.range.high
    assert check(storing(kind.range, kind)).output("out") == kind.range
    for bound in (Interval(low - 1, high), Interval(low, high + 1)):
        with pytest.raises(BoundError, match="storing: store: .* does not fit"):
            check(storing(bound, kind))


@verify
def test_wrapping_is_an_operation():
    assert check(storing(S32.range, S16, rules.as_halves)).output("out") == S16.range


@verify
def test_a_vector_store_must_fit_although_nothing_reads_it():
    code = VectorBuilder("narrowing", "", neon.LANES_32)
    words = code.load(code.argument("x", S32, 4, Interval(0, 256)), 0)
    code.store(code.scratch("bytes", U8, 4), 0, words)
    with pytest.raises(BoundError, match="store: .* does not fit"):
        check(code.kernel)


@verify
def test_an_inverse_ntt_on_halfwords_is_reduced_before_it_is_stored():
    """Unreduced, its first pass would store ±53,264 in an int16_t."""
    code = Builder("inverse", "")
    poly = code.argument("poly", S16, 256, Interval.around_zero(3329))
    Ntt(code, Transform(halving(256, 3, 4), 3329)).inverse(poly)
    unable = copy.deepcopy(code.kernel)
    unable.reducers.clear()
    with pytest.raises(BoundError, match="store: ±53264 does not fit"):
        check(unable)
    assert check(code.kernel).reductions.total() > 0


def two_primes():
    """A kernel, its array, and a residue modulo each prime."""
    code = Builder("two", "")
    x = code.argument("x", S32, 2, S32.range)
    primes = Arithmetic(code, 3329), Arithmetic(code, 7681)
    return code, x, primes, [each.residue(code.load(x, k)) for k, each in enumerate(primes)]


@verify
def test_each_residue_is_reduced_by_its_own_prime():
    code, x, _, residues = two_primes()
    for k, residue in enumerate(residues):
        code.store(x, k, code.compute(op.add, residue, residue))
    body = check(code.kernel).kernel.body
    words = {step.result: step.word for step in body if isinstance(step, Constant)}
    reductions = [step for step in body if getattr(step, "operation", None) is op.barrett_reduce]
    assert [words[step.operands[-1]] for step in reductions] == [3329, 7681]


@verify
@pytest.mark.parametrize("fault", ["sum", "constant", "memory", "lift"])
def test_mixed_moduli_are_refused(fault):
    code, x, (_, second), (a, b) = two_primes()
    if fault == "sum":
        code.compute(op.add, a, b)
    elif fault == "constant":
        second.scale(a, Twiddle([17]))
    elif fault == "memory":
        code.store(x, 1, a)
        second.residue(code.load(x, 1))
    else:
        second.lift(a, 100)
    with pytest.raises(BoundError, match="modulo 3329 and modulo 7681 is mixed"):
        check(code.kernel)


@verify
def test_a_residue_is_not_taken_for_an_integer():
    code, _, _, (a, _) = two_primes()
    code.compute(op.keep_low_bits, a, 13)
    with pytest.raises(BoundError, match="needs an integer"):
        check(code.kernel)
    code, x, _, (a, _) = two_primes()
    code.store(x, 0, a)
    code.load(x, 0, S16)
    with pytest.raises(BoundError, match="read as another type"):
        check(code.kernel)


@verify
def test_an_integer_is_never_reduced():
    code, _, (first, _), (a, _) = two_primes()
    integer = first.lift(a, 1000)
    for _ in range(22):
        integer = code.compute(op.add, integer, integer)
    with pytest.raises(BoundError, match="add: .* does not fit"):
        check(code.kernel)


@verify
def test_a_wrong_constant_is_refused():
    code = Builder("scaling", "")
    x = code.argument("x", S32, 1, S32.range)
    Arithmetic(code, Q).scale_exactly(code.load(x, 0), Twiddle([1753]))
    check(code.kernel)
    code.kernel.body[2].word += 4096
    with pytest.raises(BoundError, match="too large for a fraction"):
        check(code.kernel)


@verify
@pytest.mark.parametrize("count", [1, 2])
def test_primes_too_small_for_the_worst_product_are_refused(count):
    shape, product = Shape(16, True, ((2, 2),)), Product(Ring(16, -1), 1 << (8 * count + 4))
    small = primes(shape, 1 << 16)
    with pytest.raises(BoundError, match="too small"):
        check(lower("k", product, WordTransforms(shape, tuple(next(small) for _ in range(count)))))


@verify
def test_a_split_that_loses_too_many_bits_is_refused():
    with pytest.raises(BoundError, match="loses 4 bits, and only 3"):
        lower("k", Product(Ring(48, 1), 8192), Splitting((4, 3), 4, toeplitz=True))


@verify
@pytest.mark.parametrize(("wrong", "cause"), [(6, "vanishes at its point"), (5, "not a product")])
def test_a_wrong_interpolation_network_is_refused(wrong, cause):
    level = Split(3)
    level.numerators.outputs[4] = level.numerators.outputs[wrong]
    with pytest.raises(BoundError, match=cause):
        assert level.denominators


@verify
def test_a_byte_that_may_carry_is_refused(monkeypatch):
    monkeypatch.setattr(digits, "_ROW_WORDS", 8)
    with pytest.raises(BoundError, match="and carry"):
        digits.digit_multiplier("k", 509, 4, unroll=4)


@pytest.mark.verify("bounds")
@targets("m4", "avx2", "neon", quick=SAMPLED)
def test_the_report_gives_stages_and_a_margin(target):
    scheme = SCHEMES[scheme_of(target)]
    report = implementation_report(scheme, target.partition("/")[2])
    # On the Cortex-M4, ML-DSA reads two small products from one residue.
    lifts = not isinstance(scheme, ModuleLattice) or bool(re.match(r"ml-dsa.*/m4", target))
    is_transform = "bits of headroom" in report and ("times the least" in report) == lifts
    assert is_transform or "exact division" in report
    assert "trusted" in report and re.search(rf"\| x\^{scheme.n} [+-] 1 modulo", report)


@pytest.mark.parametrize("backend, name", [("neon", "ml-kem-768"), ("avx2", "saber")])
def test_headroom_is_counted_in_the_lanes_own_width(backend, name):
    rows = re.findall(r"±(\d+) \| +([\d.]+) \|", implementation_report(SCHEMES[name], backend))
    assert rows and all(int(b) * 2 ** float(h) == pytest.approx(2**15, 0.01) for b, h in rows)


@verify
@pytest.mark.first_after("anyring/generator/", "anyring/headers/", "anyring/api.py")
def test_the_generated_files_are_current_and_an_edit_is_seen(tmp_path):
    files = tree.generated_files()
    assert not list(tree.differences(files, tree.ROOT)), "run `make generate`"
    tree.write(files, tmp_path)
    edited = "crypto_kem/saber/m4/kernels.S"
    (tmp_path / edited).write_text(files[edited] + "\n")
    assert list(tree.differences(files, tmp_path)) == [edited]
