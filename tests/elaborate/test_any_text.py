import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ltsym.elaborate.reading import parse, read
from ltsym.elaborate.statements import read_statement
from ltsym.syntax.latex import to_latex
from ltsym.syntax.text import to_ascii, to_text
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER, VECTOR, function, law_of, set_of, tuple_of
from ltsym.terms.tree import subterms

MAP = function(NUMBER, NUMBER)
PIECES = "E[ Pr[ Var[ E_z[ E( ] ] ) ) ( { } , : X f( z[ i z_i x ~ D ^n in F sup( sum( =1..n norm( dot( || + * <= 1 ->"
DECLARATIONS = "X z F f , ~ D ^n random independent iid signs (n) class finite subset of R in : -> := (h) 1..n E[X]"


def texts(pieces):
    return st.lists(st.sampled_from(pieces.split()), max_size=9).map(" ".join)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(texts(PIECES), st.lists(texts(DECLARATIONS), max_size=2))
def test_any_text_gives_a_problem_or_an_input_error(claim, declarations):
    with contextlib.suppress(InputError):
        statement = read_statement(f"E[{claim}] <= 1" if len(claim) % 2 else claim, declarations)
        assert statement.claim.meant.sort == "event"


@pytest.mark.parametrize(
    ("text", "sorts"),
    [
        ("sup(f in F) (L(f) - f(x))", {"f": MAP, "F": set_of(MAP), "L": function(MAP, NUMBER)}),
        ("E(z ~ D^n)[g(z[1], 2)]", {"z": VECTOR, "D": law_of(NUMBER), "g": function(NUMBER, MAP)}),
        ("norm(a*x - y) + m[1][2]", {"x": VECTOR, "y": VECTOR, "m": tuple_of(VECTOR)}),
        ("p(1 - p) + E_z[exp(x)]", {}),
    ],
)
def test_sorts_are_inferred_from_use(text, sorts):
    assert {x.name: x.sort for x in subterms(read(text)) if x.op == "var" and x.sort != NUMBER} == sorts


def test_scalar_claims_are_left_alone():
    statement = read_statement("Sum(i*max(i, x_1), (i, 1, n)) >= 0", ["n in Z", "x_1 in [0, 1]"])
    assert all(formula.written is formula.meant for formula in [statement.claim, *statement.stated])


@pytest.mark.parametrize("text", ["norm(x - 2*y)", "dot(x, sum(i = 1..n) y[i]*m[i])", "card({-1, 1}^n)", "g(1, 2)"])
def test_vectors_and_sets_print_and_read_back(text):
    scope = {"x": VECTOR, "y": VECTOR, "m": tuple_of(VECTOR), "g": function(NUMBER, MAP)}
    term = parse(text, scope)
    assert parse(to_text(term), scope) is term is parse(to_ascii(term), scope)
    assert "mapsto" not in to_latex(term)


def test_a_subscript_cannot_hide_an_index():
    assert parse("sum(i = 1..n) a_i") is parse("sum(i = 1..n) a[i]")
