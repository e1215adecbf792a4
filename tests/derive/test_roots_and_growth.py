import pytest

from ltsym.algebra.roots import roots
from ltsym.algebra.tidying import condition, context_of, simplify
from ltsym.derive import numbers
from ltsym.derive.growth import leading_term, limit_of, sampled_signs
from ltsym.elaborate.reading import read, read_given
from ltsym.models.floats import quietly
from ltsym.syntax.text import to_text
from ltsym.terms.build import absolute, all_of, lt
from ltsym.terms.definedness import conditions
from ltsym.terms.substitution import substitute

X, POSITIVE = read("x"), read_given("a > 0, b > 0")
VALUES = {read("a"): read("1/5"), read("b"): read("3/7")}


@pytest.mark.parametrize(
    ("f", "count"),
    [
        ("a/x^2 - b*x", 1),
        ("a*x^b - x^(-a)", 1),
        ("a*exp(x) + b*exp(-x) - 1", 2),
        ("log(x/(1 - x)) - a", 1),
        ("sqrt(x + a) - b*x", 1),
        ("x*exp(-a*x) - b", 2),
        ("(1 + x)*log(1 + x) - x - a", 2),
        ("abs(x - a) - b", 2),
        ("exp(x) + log(x) + x^2 - a", 0),
    ],
)
def test_roots(f, count):
    found = [substitute(root, VALUES) for root in roots(read(f), X, context_of(POSITIVE))]
    values = [substitute(read(f), {**VALUES, X: root}) for root in found]
    assert sum(bool(numbers.decide(all_of([*conditions(v), lt(absolute(v), read("1e-30"))]))) for v in values) == count


@pytest.mark.parametrize(
    ("f", "end", "limit", "leading"),
    [
        ("(1 + a/x)^x", None, "exp(a)", "exp(a)"),
        ("x*log(x)", "0", "0", "x log(x)"),
        ("exp(x) - 1 - x", "0", "0", "x²/2"),
        ("x^a - log(x)^5", None, "∞", "x^a"),
        ("sqrt(x^2 + a*x) - x", None, "a/2", "a/2"),
        ("log(x!) - x*log(x)", None, "−∞", "−x"),
        ("x^3*exp(-b*x) + 1/log(x)", None, "0", "1/log(x)"),
    ],
)
def test_limits_and_leading_terms(f, end, limit, leading):
    ctx = context_of(POSITIVE)
    with quietly():
        arguments = ctx, read(f), X, end and read(end), int(end is None), sampled_signs(ctx)
        assert to_text(limit_of(*arguments)) == limit
        assert to_text(simplify(leading_term(*arguments), [*POSITIVE, read("x > 0")])) == leading


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-log(x)/a", "log(1/x)/a"),
        ("2*log(a) + log(b) - log(4)", "log(a²b/4)"),
        ("a/sqrt(a + b) + b/sqrt(a + b)", "√(a + b)"),
        ("a^b*a^b*a^3/a^4", "a^(2b − 1)"),
        ("a*(1 - x)/b + a*x*(1 - x)/b", "a·(1 − x²)/b"),
        ("a*10^15*10^15", "10³⁰a"),
    ],
)
def test_readable_forms(formula, expected):
    assert to_text(simplify(read(formula), [*POSITIVE, read("0 < x < 1")])) == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("sqrt(log(a))/b > 0", "a > 1"),
        ("sqrt(a/b) <= 2", "a ≤ 4b"),
        ("log(e/a) >= 0", "a ≤ e"),
        ("1/a >= 2", "a ≤ 1/2"),
    ],
)
def test_conditions_lose_what_does_not_matter(claim, expected):
    assert to_text(condition(read(claim), context_of([*POSITIVE, *conditions(read(claim))]))) == expected
