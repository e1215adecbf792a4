"""The tree, substitution, definedness and the clock."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from kernel.numerics import N, Unclear, Undefined, X, Y, close, holds, random_point, random_term, value

from ltsym.elaborate.reading import parse
from ltsym.terms.build import INFINITY, all_of, conjuncts, negation
from ltsym.terms.clock import OutOfTime, remaining, tick, time_limit
from ltsym.terms.definedness import conditions
from ltsym.terms.errors import SortError, TooLarge
from ltsym.terms.sorts import EVENT
from ltsym.terms.substitution import alike, fresh, substitute
from ltsym.terms.tree import MAX_DEPTH, node, var, variables


def test_equal_trees_are_one_object_and_nothing_is_simplified():
    assert X / X is node("div", var("x"), var("x")) is pickle.loads(pickle.dumps(X / X))
    assert X + Y is not Y + X and var("x", EVENT) is not X
    with pytest.raises(AttributeError):
        X.op = "num"


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("add", (X,)),
        ("add", (X, INFINITY)),
        ("and", (X, Y)),
        ("range", (INFINITY, 1)),
        ("sum", (1, node("range", 1, 2), X)),
        ("apply", (X, X)),
        ("sine", (X,)),
    ],
)
def test_a_malformed_term_cannot_be_built(op, args):
    with pytest.raises(SortError):
        node(op, *args)


@pytest.mark.parametrize(("grow", "times"), [(lambda t: -t, MAX_DEPTH), (lambda t: t + t, 20)])
def test_depth_and_size_are_limited(grow, times):
    t = X
    with pytest.raises(TooLarge):
        for _ in range(times):
            t = grow(t)


def test_a_binder_binds_in_its_body_and_not_in_its_limits():
    assert variables(parse("sum(x = 1..n) x*y")) == [N, Y]
    assert variables(node("sum", X, node("range", 1, X), X)) == [X]


def test_substituting_and_then_evaluating_is_evaluating_at_the_new_values():
    rng, checked = random.Random(0), 0
    for _ in range(800):
        t, point = random_term(rng, ops=["add", "mul", "neg", "sum", "prod", "ite"]), random_point(rng)
        point[i := var("i")] = point[N] + 1
        values = {X: rng.choice([Y, i, N * i]), Y: rng.choice([X, i + X]), N: rng.choice([N, i - 1])}
        with suppress(Undefined, Unclear):
            expected = value(t, {**point, **{x: value(new, point) for x, new in values.items()}})
            assert close(value(substitute(t, values), point), expected), (t, values)
            checked += 1
    assert checked > 400


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("x^2 + (sum(x = 1..2) x^2)", "x^2", "y", "y + (sum(x = 1..2) x^2)"),
        ("sum(i = 1..2) i*x^2", "x^2", "i", "sum(j = 1..2) j*i"),
        ("converges(sum(k = 1..oo) x)", "sum(k = 1..oo) x", "0", "converges(sum(k = 1..oo) x)"),
        ("converges(sum(k = x..oo) x)", "x", "k", "converges(sum(j = k..oo) k)"),
    ],
)
def test_replacing_a_subterm_respects_binders(before, old, new, after):
    assert alike(substitute(parse(before), {parse(old): parse(new)}), parse(after))


def test_terms_are_alike_only_up_to_bound_names_and_spellings():
    assert alike(parse("sum(i = 1..n) 0.50*i"), parse("sum(j = 1..n) 0.5*j"))
    assert not alike(parse("sum(i = 1..n) i"), parse("sum(j = 1..n) i"))
    assert not alike(parse("sum(i = 1..n) sum(j = 1..n) i/j"), parse("sum(j = 1..n) sum(i = 1..n) i/j"))
    assert fresh(X, [X + var("x'")]).name == "x''"


def test_the_conditions_hold_exactly_where_a_term_is_defined():
    rng, outcomes = random.Random(0), []
    for _ in range(1200):
        t, point = random_term(rng), random_point(rng)
        point[N] = min(point[N], 3)  # so that every index lies on the grid
        with suppress(Unclear):
            defined = False
            with suppress(Undefined):
                defined = value(t, point) is not None
            assert holds(all_of(conditions(t)), point) == defined, (t, point)
            outcomes.append(defined)
    assert min(outcomes.count(True), outcomes.count(False)) > 200


def test_negation_and_conjuncts():
    assert negation(parse("0 < x <= 1")) is parse("0 >= x or x > 1")
    assert conjuncts(parse("x in 1..oo and y in (0, 1)")) == [*map(parse, ["x integer", "1 <= x", "0 < y", "y < 1"])]


def test_an_inner_time_limit_never_extends_an_outer_one_nor_reaches_another_thread():
    with time_limit(-1), time_limit(100), ThreadPoolExecutor(1) as pool:
        assert pool.submit(remaining).result() == float("inf")
        with pytest.raises(OutOfTime):
            tick()
    tick()
