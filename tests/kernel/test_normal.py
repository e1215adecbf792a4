"""The normal form, signs, derivatives and limits of random terms, against mpmath."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
from kernel.handwritten import term
from kernel.numerics import (
    SMOOTH,
    N,
    Unclear,
    Undefined,
    X,
    Y,
    close,
    holds,
    inexact,
    random_comparison,
    random_point,
    random_term,
    sign,
    value,
)

from ltsym.kernel import calculus, signs
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Rejected
from ltsym.kernel.poly import primes
from ltsym.terms.build import all_of, ge, gt, integer, le, lt, negation
from ltsym.terms.errors import TooLarge
from ltsym.terms.tree import lift, subterms

SKIPPED = (Undefined, Unclear, TooLarge)
BIT = {-1: signs.NEGATIVE, 0: signs.NIL, 1: signs.POSITIVE}


def context_around(rng, point, terms):
    """Hypotheses that hold at the point: bounds on variables, signs of subterms, and comparisons at random."""
    parts = [t for whole in terms for t in subterms(whole) if t.sort == X.sort and t.free <= set(point)]
    sides = [X, Y, N, *rng.choices(parts or [X], k=4)]
    claims = [rng.choice([gt, ge, lt, le])(side, rng.choice([0, 0, 0, 1])) for side in sides]
    claims += [random_comparison(rng), integer(N), integer(X)]
    hypotheses = []
    for claim in rng.sample(claims, rng.randint(4, len(claims))):
        with suppress(*SKIPPED):
            hypotheses.append(claim if holds(claim, point) else negation(claim))
    return Context().assume(*hypotheses)


@pytest.mark.parametrize("seed", range(2))
def test_the_normal_form_has_the_value_and_the_sign_of_the_term(seed):
    rng, checked, settled = random.Random(seed), 0, 0
    for _ in range(700):
        t, point = random_term(rng), random_point(rng)
        with suppress(*SKIPPED):
            expected, ctx = value(t, point), context_around(rng, point, [t])
            poly, where = ctx.normal(t), (t, ctx.hypotheses, point)
            assert close(value(poly.term, point), expected), where
            assert ctx.sign(poly) & BIT[sign(expected)], where
            assert not ctx.is_integer(poly) or close(expected, Fraction(round(float(expected))), 1e-12), where
            checked, settled = checked + 1, settled + (ctx.sign(poly) != signs.ANY)
    assert checked > 250 and settled > 150


@pytest.mark.parametrize("seed", range(2))
def test_nothing_false_is_evident(seed):
    rng, evident = random.Random(seed), 0
    for _ in range(500):
        claim, point = random_comparison(rng), random_point(rng)
        with suppress(*SKIPPED):
            true = claim if holds(claim, point) else negation(claim)
            ctx = context_around(rng, point, [claim])
            assert not ctx.evident(negation(true)), (true, ctx.hypotheses, point)
            evident += ctx.evident(true)
    assert evident > 80


@pytest.mark.parametrize(
    ("claim", "needs"),
    [
        ("x/x == 1", "x != 0"),
        ("sqrt(x^2) == x", "x >= 0"),
        ("sqrt(x)^2 == x", "x >= 0"),
        ("exp(log(x)) == x", "x > 0"),
        ("log(x*y) == log(x) + log(y)", "x > 0 and y > 0"),
        ("sqrt(x*y) == sqrt(x)*sqrt(y)", "x >= 0 and y >= 0"),
        ("(x^a)^b == x^(a*b)", "x > 0"),
        ("0^x == 0", "x > 0"),
        ("floor(x + y) == x + floor(y)", "x integer"),
        ("factorial(n + 1) == (n + 1)*factorial(n)", "n integer and n >= 0"),
        ("(sum(i = 1..n) c) == n*c", "n integer and n >= 0"),
        ("(sum(i = 1..n) 1/i) > 0", "n integer and n >= 1"),
        ("(sum(i = 1..n) n/n) == n", "n integer and n >= 1"),
    ],
)
def test_a_law_applies_only_under_its_condition(claim, needs):
    root = Context()
    assert root.assume(term(needs)).evident(term(claim))
    assert not root.evident(term(claim))  # nor does anything leak back from the longer context


def test_what_holds_under_a_binder_stays_there():
    ctx = Context().assume(term("n integer"))
    ctx.normal(term("sum(i = 1..n) sqrt(i^2)*abs(n)"))
    assert not any(ctx.evident(term(claim)) for claim in ("n >= 1", "i >= 1", "abs(n) == n"))


@pytest.mark.parametrize("q", [1, 12, Fraction(5, 8), 3 * (2**89 - 1) * (2**107 - 1), Fraction(1, 2**4001 + 2)])
def test_the_prime_powers_of_a_rational_multiply_to_it(q):
    product = Fraction(1)
    for p, k in primes(q):
        product *= p.term.value**k
    assert product == q


def test_derivatives_agree_with_difference_quotients():
    rng, checked, h = random.Random(0), 0, Fraction(1, 10**15)
    for _ in range(1200):
        f, point = random_term(rng, ops=SMOOTH), random_point(rng)
        try:
            value(f, point)
            if X not in f.free or not holds(all_of(calculus.smoothness(f, X)), point):
                continue
        except SKIPPED:
            continue
        with suppress(Unclear):  # where it is called smooth, it and its derivative must be defined
            above, below = (inexact(value(f, {**point, X: point[X] + step})) for step in (h, -h))
            assert close(value(calculus.derivative(f, X), point), (above - below) / inexact(2 * h), 1e-9), (f, point)
            checked += 1
    assert checked > 250


@pytest.mark.parametrize("f", ["abs(x)", "floor(x)", "max(x, 0)", "sum(i = 1..3) x^i"])
def test_what_may_have_a_kink_has_no_derivative(f):
    with pytest.raises(Rejected):
        calculus.derivative(term(f), X)


def test_limits_agree_with_values_near_zero():
    rng, checked = random.Random(0), 0
    leaves = (X, X, Y, term("log(x)"), X ** lift(-1), term("x*log(x)"))
    for _ in range(1500):
        f, point = random_term(rng, 2, [*SMOOTH, "abs", "max"], leaves), random_point(rng)
        far, near = ({**point, X: Fraction(1, 10**k)} for k in (3, 9))
        with suppress(Rejected, *SKIPPED):
            found, conditions = calculus.limit(f, X)
            if holds(all_of(calculus.continuity(f, X)), near) and holds(all_of(conditions), point):
                errors = [abs(inexact(value(f, at)) - inexact(value(found, point))) for at in (far, near)]
                assert errors[1] < 1e-3 or errors[1] < 0.9 * errors[0], (f, point)
                checked += X in f.free
    assert checked > 200


@pytest.mark.parametrize("f", ["1/x", "log(x)", "x^(-1/2)", "floor(x)", "exp(1/x)"])
def test_a_pole_or_a_jump_has_no_limit(f):
    with pytest.raises(Rejected):
        calculus.limit(term(f), X)


def test_a_negative_factorial_stays_whole_under_hypotheses_that_contradict_each_other():
    context = Context().assume(term("n >= n + 2"))
    assert context.normal(term("factorial(-2)")).rational is None
