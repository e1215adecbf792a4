"""Which means and suprema evidently exist. Pareto(a) has the tail t^-a, and so the moments below a and no other."""

import pytest

from ltsym.elaborate.reading import parse
from ltsym.kernel.context import Context
from ltsym.terms.sorts import NUMBER, VECTOR, function, law_of, set_of
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import node, var

MAP = function(NUMBER, NUMBER)
SCOPE = {
    **dict.fromkeys(["f", "g"], MAP),
    **dict.fromkeys(["A", "B"], set_of(NUMBER)),
    **dict.fromkeys(["D", "Q"], law_of(NUMBER)),
    "k": function(NUMBER, MAP),
    "v": VECTOR,
}
SIZE = ["n integer", "n >= 2"]
MEAN, SQUARE, OTHER = "converges(E(x ~ D)[x])", "converges(E(x ~ D)[x^2])", "converges(E(x ~ Q)[x])"
UNIT, ABOVE_0 = "forall x in support(D): 0 <= x <= 1", "forall x in support(D): x > 0"
BOUNDED, SOME = "forall u in A: forall x in support(D): abs(k(u, x)) <= b", "nonempty(A)"
FINITE = ["finite(A)", SOME]
EACH = "forall u in A: converges(E(x ~ D)[k(u, x)])"
F, G, F2, G2 = (f"converges(E(x ~ D)[{body}])" for body in ("f(x)", "g(x)", "f(x)^2", "g(x)^2"))
INNER = "forall x in support(D): converges(E(y ~ Q)[abs(k(x, y))])"
MGF = "forall t in R: converges(E(x ~ D)[exp(t*x)])"

EXISTS = [
    # Finitely many values
    ("E(s ~ signs(n))[exp(f(s[1])*s[2])]",),
    ("E(x ~ uniform(1, 2, a))[f(x)]",),
    ("sup(u in A) f(u)", *FINITE),
    ("inf(i = 1..n) v[i]",),
    ("E(x ~ D)[exp(f(x))]", "forall x in support(D): f(x) in {-1, 1}"),
    # Bounded
    ("E(x ~ D)[indicator(f(x) > 0)]",),
    ("E(x ~ D)[exp(a*x)*x^3]", UNIT),
    ("E(x ~ D)[log(1 + x)]", UNIT),
    ("E(x ~ D)[log(x)]", "forall x in support(D): a <= x <= b", "a > 0"),
    ("E(x ~ D)[1/(1 + x^2)]",),
    ("E(x ~ D)[exp(-x^2)]",),
    ("E(x ~ D)[tanh(x)]",),
    ("E(x ~ D)[x/(1 + x)]", ABOVE_0),
    ("E(x ~ D)[1/(1 + exp(-x))]",),
    ("E(x ~ D)[x^n]", UNIT),
    ("E(x ~ D)[min(1, max(0, x))]",),
    ("E(x ~ D)[x]", "forall x in support(D): x^2 <= b"),
    ("E(z ~ D^n)[exp(a*sum(i = 1..n) z[i])]", UNIT),
    ("sup(u in A) E(x ~ D)[k(u, x)]", BOUNDED, SOME),
    ("E(z ~ D^n)[sup(u in A) abs(E(x ~ D)[k(u, x)] - sum(i = 1..n) k(u, z[i])/n)]", BOUNDED),
    ("inf(u in A) f(u)^2", SOME),
    ("sup(u in A) Pr(x ~ D)[k(u, x) > 0]", SOME),
    # Dominated
    ("E(x ~ D)[f(x)]", "forall x in support(D): abs(f(x)) <= g(x)", G),
    ("E(x ~ D)[f(x)]", "forall x in support(D): 0 <= f(x) <= 2*g(x) + 1", G),
    ("E(x ~ D)[abs(x)]", MEAN),
    ("E(x ~ D)[x*indicator(x > a)]", MEAN),
    ("E(x ~ D)[log(1 + abs(x))]", MEAN),
    ("E(x ~ D)[log(1 + exp(x))]", MEAN),
    ("sup(u in A) f(u)", "forall u in A: f(u) <= g(u)", "converges(sup(u in A) g(u))", SOME),
    ("sup(u in {u in A: u > 0}) f(u)", "converges(sup(u in A) f(u))", "nonempty({u in A: u > 0})"),
    # Sums and products
    ("E(x ~ D)[x + 1]", MEAN),
    ("E(x ~ D)[a*f(x) - g(x) + b]", F, G),
    ("E(x ~ D)[max(f(x), g(x))]", F, G),
    ("E(x ~ D)[f(x)*g(x)]", F2, G2),
    ("E(x ~ D)[(f(x) - g(x))^2]", F2, G2),
    ("E(x ~ D)[x*f(x)]", UNIT, F),
    ("E(x ~ D)[sup(u in A) k(u, x)]", *FINITE, EACH),
    ("E(x ~ D)[E(y ~ Q)[x*y]]", MEAN, OTHER),
    ("E(z ~ D^n)[z[1]*z[2]]", MEAN),
    ("E(z ~ D^n)[prod(i = 1..n) z[i]]", MEAN),
    ("E(z ~ D^n)[(sum(i = 1..n) z[i])^2]", SQUARE),
    ("E(z ~ D^n)[exp(a*sum(i = 1..n) z[i])]", MGF),
    ("sup(u in A) (f(u) + 2*g(u))", "converges(sup(u in A) f(u))", "converges(sup(u in A) g(u))", SOME),
    ("sup(u in A) (f(u) + 1)", "converges(sup(u in A) f(u))"),
    ("E(y ~ Q)[E(x ~ D)[k(x, y)]]", INNER, "converges(E(x ~ D)[E(y ~ Q)[abs(k(x, y))]])"),
    # Lower moments from higher
    ("E(x ~ D)[x]", SQUARE),
    ("E(x ~ D)[(x - a)^2]", SQUARE),
    ("E(x ~ D)[x^2]", "converges(E(x ~ D)[(x - a)^2])"),
    ("E(x ~ D)[x^3]", "converges(E(x ~ D)[x^4])"),
    ("E(x ~ D)[x^2]", "converges(E(x ~ D)[x^3])"),
    ("E(x ~ D)[x^2]", "converges(E(x ~ D)[abs(x)^3])"),
    ("E(x ~ D)[sqrt(abs(x))]", MEAN),
    ("E(x ~ D)[abs(x)^(3/2)]", SQUARE),
    ("E(x ~ D)[x]", "converges(E(x ~ D)[abs(x)^p])", "p >= 1"),
    ("E(x ~ D)[x^2]", MGF),
    ("E(x ~ D)[x]", "converges(E(x ~ D)[exp(x)])", ABOVE_0),
]

NEED_NOT = [
    ("E(x ~ D)[x]",),  # Cauchy
    ("E(x ~ D)[x]", ABOVE_0),  # Pareto(1)
    ("E(x ~ D)[x]", "forall x in support(D): x <= 1"),  # minus Pareto(1)
    ("E(x ~ D)[x]", OTHER),  # D Cauchy, Q normal
    ("E(x ~ D)[x]", "E(x ~ D)[abs(x)] <= 1"),  # Cauchy: only a statement's givens are known to be defined
    ("E(x ~ D)[x^2]", MEAN),  # Pareto(2)
    ("E(x ~ D)[x^3]", SQUARE),  # Pareto(3)
    ("E(x ~ D)[abs(x)^(3/2)]", MEAN),  # Pareto(3/2)
    ("E(x ~ D)[abs(x)^(5/2)]", SQUARE),  # Pareto(5/2)
    ("E(x ~ D)[x]", "converges(E(x ~ D)[abs(x)^p])", "p > 0"),  # Cauchy, p = 1/2
    ("E(x ~ D)[x]", "converges(E(x ~ D)[sqrt(abs(x))])"),  # Cauchy
    ("E(x ~ D)[x]", "converges(E(x ~ D)[a*x])"),  # Cauchy, a = 0
    ("E(x ~ D)[x]", "converges(E(x ~ D)[exp(x)])"),  # minus Pareto(1)
    ("E(x ~ D)[exp(x)]", SQUARE),  # exponential
    ("E(x ~ D)[exp(2*x)]", "converges(E(x ~ D)[exp(x)])"),  # exponential of rate 2
    ("E(x ~ D)[exp(x^2)]", MGF),  # normal
    ("E(x ~ D)[log(1 + exp(x^2))]", MEAN),  # Pareto(2)
    ("E(x ~ D)[log(1 + x*exp(-1/x))]", ABOVE_0),  # exp(Pareto(1))
    ("E(x ~ D)[x^k(1, x)]", UNIT),  # uniform, k = -1
    ("E(x ~ D)[(2*x)^floor(abs(f(x)))]", UNIT),  # uniform, f(x) = 1/(1 - x)
    ("E(x ~ D)[1/x]", UNIT, ABOVE_0),  # uniform
    ("E(x ~ D)[log(x)]", UNIT, ABOVE_0),  # exp(-Pareto(1))
    ("E(x ~ D)[x^a]", UNIT, ABOVE_0),  # uniform, a = -1
    ("E(x ~ D)[x^n]", MEAN, ABOVE_0),  # Pareto(2)
    ("E(x ~ D)[x^2/(1 + x)]", ABOVE_0),  # Pareto(1)
    ("E(x ~ D)[x/(1 + f(x))]", ABOVE_0, "forall x in support(D): f(x) > 0"),  # Pareto(1), f = 1
    ("E(x ~ D)[f(x)]", UNIT),  # uniform, f(x) = 1/x
    ("E(x ~ D)[f(x)]", "converges(E(x ~ D)[f(x) + g(x)])"),  # Cauchy, f(x) = x = -g(x)
    ("E(x ~ D)[f(x)]", "forall x in support(D): f(x) <= g(x)", G),  # Cauchy, f(x) = -|x|, g = 0
    ("E(x ~ D)[f(x)*g(x)]", F, G),  # Pareto(2), f(x) = g(x) = x
    ("E(x ~ D)[f(x)*g(x)]", F2, G),  # Pareto(1), f(x) = x^(1/3), g(x) = x^(2/3)
    ("E(z ~ D^n)[z[i]*z[j]]", MEAN, "i in 1..n", "j in 1..n"),  # Pareto(2), i = j
    ("E(z ~ D^n)[prod(i = 1..n) z[1]]", MEAN),  # Pareto(2)
    ("E(z ~ D^n)[(sum(i = 1..n) z[i])^2]", MEAN),  # Pareto(2)
    ("E(z ~ D^n)[exp(sum(i = 1..n) z[1])]", "converges(E(x ~ D)[exp(x)])"),  # exponential of rate 2
    ("sup(z in support(D^n)) z[n + 1]", UNIT),  # the support says nothing of other entries
    ("sup(z in support(signs(n))) z[n + 1]",),  # the same
    ("sup(u in A) 0",),  # A is empty
    ("sup(u in A) f(u)", "finite(A)"),  # A is empty
    ("sup(u in A) f(u)", SOME),  # the reals, f(u) = u
    ("sup(i = 1..oo) v[i]",),  # v[i] = i
    ("inf(u in A) f(u)", "converges(sup(u in A) f(u))"),  # the negative numbers, f(u) = u
    ("sup(u in A) f(u)^2", "converges(sup(u in A) f(u))"),  # the same
    ("sup(u in A) a*f(u)", "converges(sup(u in A) f(u))"),  # the same, a = -1
    ("sup(x in support(D)) x", MEAN),  # normal
    ("sup(u in A) E(x ~ D)[k(u, x)]", SOME, EACH),  # the reals, k(u, x) = u
    # D is Pareto(1), A the reals from 1 on, and k(u, x) = u where x >= u, else 0.
    ("E(x ~ D)[sup(u in A) k(u, x)]", SOME, EACH, "forall u in A: E(x ~ D)[abs(k(u, x))] <= 1"),
    ("E(x ~ D)[sum(u in {1..floor(x)}) 1]", ABOVE_0),  # Pareto(1)
    ("E(x ~ D)[E(y ~ uniform(0, 0, x))[y]]",),  # Cauchy
    # Q is a random sign, D is Cauchy, and k(x, y) = x y: one order of integration is not enough.
    ("E(x ~ D)[E(y ~ Q)[abs(k(x, y))]]", INNER, "converges(E(x ~ D)[E(y ~ Q)[k(x, y)]])"),
    # The set ties the draws together. Q is Pareto(3/2), and D has the tail 1/log t.
    ("E(x ~ D)[E(y ~ Q)[sup(u in {u in A: abs(x) <= abs(y)}) x*y]]", OTHER),
    # Two entries are tied to a third in the same way.
    ("E(z ~ D^n)[E(y ~ Q)[sup(u in {u in A: forall i in 1..n: abs(z[i]) <= abs(y)}) prod(i = 1..n) z[i]]]", OTHER),
    # D is Cauchy and A is (0, 1). Entry n + 1 of a sample is 0, and that of v is not.
    (
        "E(x ~ D)[abs(integral(t in A) v[n + 1]*x)]",
        "v in support(signs(n))",
        "converges(E(x ~ D)[E(s ~ signs(n))[abs(integral(t in A) s[n + 1]*x)]])",
    ),
    # The inner n is another variable. D is Cauchy and a = n + 1: that entry of a sample is 0, and that of v is not.
    (
        "E(x ~ D)[sum(n in {a, a}) abs(v[n]*x)]",
        "v in support(signs(n))",
        "converges(E(x ~ D)[E(s ~ signs(n))[sum(n in {a, a}) abs(s[n]*x)]])",
    ),
]


def exists(text, *given):
    return Context().assume(*[parse(h, SCOPE) for h in [*SIZE, *given]]).evident(node("converges", parse(text, SCOPE)))


@pytest.mark.parametrize("case", EXISTS, ids="; ".join)
def test_it_exists_for_an_everyday_reason(case):
    assert exists(*case)


@pytest.mark.parametrize("case", NEED_NOT, ids="; ".join)
def test_what_need_not_exist_is_not_evident(case):
    assert not exists(*case)


def test_no_name_is_the_kernels_own():
    """With a = 1 and D Cauchy the mean diverges, whatever a is called."""
    mean = parse("E(x ~ D)[exp(a*(sup(i = -2..-1) x^2*i^2))]", SCOPE)
    for name in ("§", "§'", "§''", "§§", "#1"):
        assert not Context().evident(node("converges", substitute(mean, {var("a"): var(name)})))
