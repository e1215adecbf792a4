"""Each rule about sets and probability: true on random finite spaces, and refused when misused."""

from fractions import Fraction
from itertools import combinations, islice, product
from random import Random

import pytest

from ltsym.elaborate.reading import parse
from ltsym.kernel import probability, sets
from ltsym.kernel.context import Context
from ltsym.kernel.goals import RULES, Goal, Rejected, Step
from ltsym.kernel.models import Model
from ltsym.kernel.replay import Certificate, replay, subgoals
from ltsym.models.finite_models import Estimated, Table, cases
from ltsym.terms.build import TRUE, eq
from ltsym.terms.sorts import NUMBER, VECTOR, function, law_of, set_of, tuple_of
from ltsym.terms.tree import node, var

MAP = function(NUMBER, NUMBER)
SCOPE = {
    **dict.fromkeys(["f", "g", "phi"], MAP),
    **dict.fromkeys(["A", "B"], set_of(NUMBER)),
    **dict.fromkeys(["D", "Q"], law_of(NUMBER)),
    **dict.fromkeys(["c", "v"], VECTOR),
    "k": function(NUMBER, MAP),
    "m": function(NUMBER, VECTOR),
    "F": function(VECTOR, NUMBER),
    "H": set_of(MAP),
    "M": tuple_of(MAP),
}
SIZE = [parse("n integer"), parse("n >= 1")]
MIXED = "sup(u in A) sum(i = 1..n) k(u, z[i])*f(w[i] + i)"


def terms(*texts):
    return [parse(text, SCOPE) for text in texts]


USES = {
    "unfold": [["a in {x in A: f(x) > 0}"], ["a in {f(x): x in A}"], ["a in {1, b}"], ["A in subsets(B)"]],
    "fold": [["a in {x in A: f(x) > 0}"], ["a in {f(x): x in A}"], ["a in support(signs)"], ["A in subsets(B)"]],
    "finite_set": [["{f(x): x in A}"], ["subsets(A)"], ["{1..n}"]],
    "count": [["{f(x): x in A}"], ["{x in A: f(x) > 0}"], ["{1..n}"]],
    "at_least_one": [["{x in A: f(x) > 0}"]],
    "small_subsets": [["n + 2", "n - 1"], ["n", "n + 1"], ["n", "-1"]],
    "one_term": [["A", "a", "f(a) + j"]],
    "product_of_exponentials": [["sum(x in A) f(x)"]],
    "regular_set": [["{x in A: f(x) > 0}"], ["{f(x): x in A}"]],
    "regular_is_inhabited": [["{x in A: f(x) > 0}"]],
    "bounded": [["sup(x in A) f(x)", "x"], ["inf(x in A) f(x)", "b"]],
    "extreme_bounds": [["sup(x in A) f(x)", "a"], ["inf(x in A) k(x, a)", "a"]],
    "attained": [["sup(x in A) f(x)"], ["inf(x in A) f(x)*x"]],
    "extreme_is_limit": [["sup(x in A) f(x)", "u", "u^2 <= x + u"], ["inf(x in A) f(x)", "u", "exp(u) >= b"]],
    "pointwise": [
        ["E(x ~ D)[f(x)] <= E(y ~ D)[g(y) + x]"],
        ["E(x ~ D)[f(x)] < E(x ~ D)[g(x)]"],
        ["sup(x in A) f(x) == sup(x in A) g(x)"],
    ],
    "exchange": [["E(x ~ D)[sum(y in A) E(w ~ Q)[k(x, y)*f(w + x)]]", depth] for depth in "12"],
    "fair_sign": [["E(s ~ signs)[f(s)*s]"]],
    "redraw": [["E(z ~ D^n)[sup(u in A) sum(j = 1..n) k(u, z[j])*f(z[1] + j)]", "j"]],
    "independence": [["prod(i = 1..n) E(x ~ D)[k(i, x)]"], ["prod(i = 1..n) E(x ~ signs)[f(x*i)]"]],
    "swap": [[f"E(z ~ D^n)[E(w ~ D^n)[{MIXED}]]", "lambda(i -> g(i) > 0)"]],
    "flip": [["E(s ~ signs(n))[sup(u in A) sum(i = 1..n) s[i]*k(u, i)]", "lambda(i -> c[i])"]],
    "mcdiarmid": [["lambda(v -> sum(i = 1..n) f(v[i]))", "D", "n", "tuple(i -> 1)", "t"]],
    "pajor": [["H", "v", "n"]],
}


def test_every_axiom_is_tried():
    modules = (sets.__name__, probability.__name__)
    axioms = {name for name, rule in RULES.items() if rule.theorem and rule.theorem.__module__ in modules}
    assert axioms == {*USES, "contraction"}


@pytest.mark.parametrize(("name", "texts"), [(name, texts) for name, uses in USES.items() for texts in uses])
def test_an_axiom_holds_on_random_finite_spaces(name, texts):
    premises, conclusion = RULES[name].theorem(*terms(*texts))
    truths = [holds for _, holds in islice(cases(conclusion, [*SIZE, *premises], 400), 40)]
    assert len(truths) >= 8 and all(truths)


def test_contraction_for_lipschitz_maps():
    for phi, slope in (("abs(u)", "1"), ("max(0, 1 - 2*u)", "2"), ("-u/2", "1/2")):
        _, conclusion = probability.contraction(*terms(f"lambda(u -> {phi})", slope, "A", "m", "n"))
        truths = [holds for _, holds in cases(conclusion, SIZE, 60, spread=4)]
        assert len(truths) > 30 and all(truths)


def _classes(points):
    patterns = list(product((-1, 1), repeat=points))
    return [chosen for size in range(1, len(patterns) + 1) for chosen in combinations(patterns, size)]


def _patterns(functions, points):
    return {tuple(f[x] for x in points) for f in functions}


def test_pajor_and_sauer_on_every_class_over_three_points_and_some_over_four():
    sampled = [Random(seed).sample(list(product((-1, 1), repeat=4)), seed % 15 + 1) for seed in range(45)]
    family, points = terms("H", "v")
    for rows in [*_classes(3), *sampled]:
        n = len(rows[0])
        subsets = [s for size in range(n + 1) for s in combinations(range(n), size)]
        shattered = [s for s in subsets if len(_patterns(rows, s)) == 2 ** len(s)]
        assert len(rows) <= len(shattered) <= sum(len(s) <= len(shattered[-1]) for s in subsets)
        tables = [Table(int, 0, dict(enumerate(row, 1))) for row in rows]
        values = {family: tables, points: tuple(range(1, n + 1)), var("n"): n}
        counts = probability.pajor(family, points, var("n"))[1].args[1].args
        assert [Estimated().value(count, values) for count in counts] == [len(rows), len(shattered)]


def test_growth_of_a_composition_on_classes_over_three_points():
    maps = list(product(range(3), repeat=3))
    for seed, outer in enumerate(_classes(3)):
        inner = Random(seed).sample(maps, seed % 6 + 1)
        composed = [tuple(g[y] for y in f) for f in inner for g in outer]
        for n in (1, 2, 3):
            growth = [max(len(_patterns(c, x)) for x in product(range(3), repeat=n)) for c in (composed, inner, outer)]
            assert growth[0] <= growth[1] * growth[2]


MISUSES = [
    ("unfold", "a in A"),
    ("fold", "a <= b"),
    ("finite_set", "Reals"),
    ("finite_set", "{1..oo}"),
    ("finite_set", "A^n"),
    ("product_of_exponentials", "sup(x in A) f(x)"),
    ("bounded", "sum(x in A) f(x)", "1"),
    ("extreme_bounds", "sum(x in A) f(x)", "a"),
    ("attained", "E(x ~ D)[x]"),
    ("extreme_is_limit", "sup(x in A) f(x)", "u", "u < 1"),
    ("extreme_is_limit", "sup(x in A) f(x)", "u", "floor(u) <= 0"),
    ("extreme_is_limit", "sup(x in A) f(x)", "u", "g(u) <= 0"),
    ("pointwise", "E(x ~ D)[x] <= E(x ~ Q)[x]"),
    ("pointwise", "sup(x in A) f(x) < sup(x in A) g(x)"),
    ("pointwise", "E(x ~ D)[f(x)] != E(x ~ D)[g(x)]"),
    ("exchange", "E(x ~ D)[sup(y in A) k(x, y)]", "1"),
    ("exchange", "sum(i = 1..n) sum(j = 1..i) k(i, j)", "1"),
    ("exchange", "E(x ~ D)[E(x ~ Q)[x]]", "1"),
    ("exchange", "sum(i = 1..x) E(x ~ D)[x]", "1"),
    ("fair_sign", "E(x ~ D)[x]"),
    ("redraw", "E(x ~ D)[x]", "1"),
    ("independence", "prod(i = 0..n) E(x ~ D)[x]"),
    ("independence", "prod(i = 1..n) E(x ~ uniform({0, i}))[x]"),
    ("independence", "sum(i = 1..n) E(x ~ D)[x]"),
    ("swap", "E(z ~ D^n)[E(w ~ Q^n)[z[1]]]", "lambda(i -> i == 1)"),
    ("swap", "E(z ~ D^n)[E(w ~ D^(n + 1))[z[1]]]", "lambda(i -> i == 1)"),
    ("flip", "E(z ~ D^n)[z[1]]", "lambda(i -> -1)"),
]


@pytest.mark.parametrize("misuse", MISUSES, ids=" ".join)
def test_misuse_is_rejected(misuse):
    with pytest.raises(Rejected):
        RULES[misuse[0]].theorem(*terms(*misuse[1:]))


NEEDED = [
    ("count", ["{x in A: x > 0}"], "finite(A)"),
    ("at_least_one", ["A"], "regular(A)"),
    ("small_subsets", ["n", "d"], "d integer"),
    ("one_term", ["A", "a", "1"], "a in A"),
    ("regular_set", ["A"], "finite(A)"),
    ("regular_is_inhabited", ["A"], "regular(A)"),
    ("extreme_bounds", ["sup(x in R) x", "a"], "regular(Reals) or converges(sup(x in R) x)"),
    ("attained", ["sup(x in A) x"], "finite(A)"),
    ("exchange", ["sum(i = 1..oo) E(x ~ D)[x]", "1"], "finite({1..oo})"),
    ("redraw", ["E(z ~ D^n)[z[i]]", "i"], "i in 1..n"),
    ("flip", ["E(s ~ signs(n))[s[1]]", "lambda(i -> 2)"], "forall i in 1..n: 2^2 == 1"),
    ("mcdiarmid", ["F", "D", "n", "c", "t"], "t >= 0"),
    ("contraction", ["phi", "K", "A", "m", "n"], "forall u, v in R: abs(phi(u) - phi(v)) <= K*abs(u - v)"),
    ("pajor", ["H", "v", "n"], "forall h in H: forall i in 1..n: h(v[i]) in {-1, 1}"),
]


@pytest.mark.parametrize(("name", "texts", "premise"), NEEDED)
def test_side_conditions_are_left_as_goals(name, texts, premise):
    args = terms(*texts)
    goals = subgoals(Goal(Context(), RULES[name].theorem(*args)[1]), name, *args)
    assert terms(premise)[0] in [goal.claim for goal in goals]


def test_what_is_swapped_or_flipped_cannot_depend_on_the_draws():
    z = var("z", VECTOR)
    mean = parse("E(z ~ signs(n))[z[1]]")
    conclusion = probability.flip(mean, parse("lambda(i -> z[i])", {"z": VECTOR}))[1]
    assert z in conclusion.free and conclusion.args[1].args[0] is not z


def _random_term(random, depth, numbers, samples=()):
    """A number built from operators, whose bound variables often shadow one another."""
    x = random.choice("xyi")

    def part(more=(), drawn=()):
        return _random_term(random, depth - 1, [*numbers, *more], [*samples, *drawn])

    leaves = [*numbers, *numbers[-2:], "2", *[f"{z}[{random.choice('1n')}]" for z in samples]]
    forms = [
        lambda: f"({part()} {random.choice('+-*')} {part()})",
        lambda: f"{random.choice(['f', 'abs', '-'])}({part()})",
        lambda: f"E({x} ~ {random.choice(['D', 'signs'])})[{part(x)}]",
        lambda: f"E(z ~ D^n)[{part((), 'z')}]",
        lambda: f"Pr({x} ~ D)[{part(x)} {random.choice(['<', '>=', '==', '!='])} {part(x)}]",
        lambda: f"({random.choice(['sum', 'prod', 'sup', 'inf'])}({x} {random.choice(domains)}) ({part(x)}))",
        lambda: f"indicator({random.choice(['forall', 'exists'])} {x} {random.choice(domains)}: {part(x)} > {part()})",
    ]
    domains = ["in A", "= 1..n", "in {g(y): y in A}", "in {y in A: g(y) > 0}", "= 2..n"]
    return random.choice(forms)() if depth and random.random() < 0.9 else random.choice(leaves)


@pytest.mark.parametrize("seed", range(4))
def test_the_normal_form_keeps_value_and_sign(seed):
    random, compared = Random(seed), 0
    given = [*SIZE, *terms("finite(A)", "regular(A)", "finite({y in A: g(y) > 0})", "forall x in support(D): x >= 0")]
    for _ in range(40):
        [term], ctx = terms(_random_term(random, 3, ["a", "x"])), Context().assume(*given)
        poly = ctx.normal(term)
        signs = [node(op, term, 0) for op, bit in (("lt", 1), ("eq", 2), ("gt", 4)) if ctx.sign(poly) & bit]
        claim = node("and", eq(term, poly.term), node("or", node("false"), *signs))
        truths = [holds for _, holds in cases(claim, given, 8, spread=20)]
        assert all(truths), term
        compared += len(truths)
    assert compared > 60


def test_enumeration_agrees_with_plain_python():
    term = parse("E(z ~ iid(uniform(0, 1, 1), 3))[sup(u in {1, 2}) abs(sum(i = 1..3) (u*z[i] - 1))]")
    values = [max(abs(sum(u * x - 1 for x in z)) for u in (1, 2)) for z in product((0, 1, 1), repeat=3)]
    assert Model().value(term, {}) == Fraction(sum(values), 27)


@pytest.mark.parametrize(
    "claim",
    [
        "E(x ~ uniform({0, 1}))[x] == 1",
        "card({1, 1, 2}) == 3",
        "finite({1, 2}^1)",
        "card({tuple(i -> z[i]): z in {1, 2}^1}) == 2",
        "forall z in {1, 2}^1: z[2] == 0",
        "lambda(x -> min(x, 100)) == lambda(x -> x)",
        "sup(x in {x in {1, 2}: x > 5}) x == 0",
        "forall x in R: x <= 100",
        "x == x",
    ],
)
def test_enumeration_refuses_what_is_false_or_infinite(claim):
    with pytest.raises(Rejected):
        subgoals(Goal(Context(), parse(claim)), "enumeration")


def test_an_unbounded_supremum_is_not_defined():
    claim = parse("sup(x in R) x == sup(x in R) x")
    assert replay(Certificate(claim, (TRUE,), Step("evident"))).status == "undecided"
