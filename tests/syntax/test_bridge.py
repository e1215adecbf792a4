import pickle

import pytest
import sympy as sp

from ltsym.api.inputs import Caller
from ltsym.elaborate.reading import parse, read
from ltsym.syntax.bridge import statement, to_sympy
from ltsym.syntax.text import to_ascii
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER, POINT, function, law_of, set_of

n, d, x, i, delta = sp.symbols("n d x i delta")


@pytest.mark.parametrize(
    ("text", "expr"),
    [
        ("sqrt(log(2/delta)/(2n))", sp.sqrt(sp.log(2 / delta) / (2 * n))),
        ("(en/d)^d - 0.5", (sp.E * n / d) ** d - sp.Rational(1, 2)),
        ("sum(i = 0..d) binomial(n, i)", sp.Sum(sp.binomial(n, i), (i, 0, d))),
        ("integral(x = 0..oo) exp(-x)", sp.Integral(sp.exp(-x), (x, 0, sp.oo))),
        ("2*max(n, d)", 2 * sp.Max(n, d)),
        ("LambertW(x, -1)", sp.LambertW(x, -1)),
        ("n integer", sp.Contains(n, sp.Integers)),
        ("0 < x < 1", sp.And(sp.Lt(0, x), x < 1)),
        ("Piecewise((x, x < 1), (1, True))", sp.Piecewise((x, x < 1), (1, True))),
    ],
)
def test_both_ways(text, expr):
    assert to_sympy(parse(text)) == expr
    assert to_sympy(read(expr)) == expr


def test_sympy_is_read_as_it_prints():
    assert to_ascii(read(1 - 3 * x / (2 * sp.sqrt(n)))) == "1 - 3*x/(2*sqrt(n))"
    assert to_ascii(read(sp.Float(0.05) * sp.Symbol("epsilon"))) == "0.05*eps"


@pytest.mark.parametrize("text", ["x/x >= 1", "2 > 1", "x == x", "x > 0 and x <= 0", "3 integer"])
def test_a_statement_never_collapses(text):
    said = statement(parse(text), [parse("1 < 2"), parse("x > 0")])
    assert said == statement(parse(text), [parse("x > 0"), parse("1 < 2")])
    assert said.args[1] not in (sp.true, sp.false)
    assert said != statement(parse(text))


@pytest.mark.parametrize(
    "text",
    ["9**9**9**9", "(10^9)! + 1", "(2n)^(10^9)", "floor(exp(exp(exp(100))))", "exp(10^9*log(2)) + x", "2^(n + 10^12)"],
)
def test_enormous_numbers_are_not_written_out(text):
    assert len(str(to_sympy(parse(text)))) < 60


def test_our_own_operators():
    scope = {"F": set_of(function(POINT, NUMBER)), "D": law_of(POINT)}
    term = parse("sup(f in F) E(z ~ D)[f(z)]", scope)
    expr = to_sympy(term)
    assert read(pickle.loads(pickle.dumps(expr))) is term
    assert sp.latex(2 * expr) == r"2 \sup_{f \in F} \mathbb{E}_{z \sim D}[f(z)]"
    assert read(to_sympy(parse("sup(x) x*n")).subs(n, x)) is parse("sup(x') x*x'")


def test_the_callers_symbols_and_assumptions():
    m, eps = sp.Symbol("m", integer=True, positive=True), sp.Symbol("epsilon", positive=True)
    caller = Caller.of(eps / m, ["x > 1"])
    assert set(map(to_ascii, caller.given(["x > 1"]))) == {"x > 1", "eps > 0", "m integer", "m >= 1"}
    assert caller.sympy(parse("ε*m*x")) == eps * m * x
    with pytest.raises(InputError, match="both called m"):
        Caller.of(m, [sp.Symbol("m") > 0])


@pytest.mark.parametrize("expr", [sp.I * x, sp.zeta(x), sp.nan, sp.Integral(x, x)])
def test_what_is_not_supported_is_named(expr):
    with pytest.raises(InputError):
        read(expr)
