import random

import mpmath
import pytest
import sympy

from ltsym.elaborate.reading import parse
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal, Rejected
from ltsym.kernel.replay import subgoals
from ltsym.kernel.trends import worst_ends
from ltsym.syntax.bridge import to_sympy
from ltsym.terms.tree import lift, var

X = var("x")


def applied(claim, *ends):
    return [goal.claim for goal in subgoals(Goal(Context(), parse(claim)), "trend", lift(64), X, *map(parse, ends))]


@pytest.mark.parametrize(
    ("claim", "ends", "left"),
    [
        ("log(x)/x <= 1/4", ["9"], ["9 <= x"]),
        ("log(x)/x <= 1/3", ["3/2", "2"], ["3/2 <= x", "x <= 2", "log(2)/2 <= 1/3"]),
        ("x^9*exp(-x) < 1", ["10"], ["10 <= x", "10^9*exp(-10) < 1"]),
        ("1/x > 0", ["1"], ["1 <= x"]),
        ("log(1/x^2) <= 0", ["1"], ["1 <= x"]),
    ],
)
def test_what_is_left_to_prove(claim, ends, left):
    assert applied(claim, *ends) == list(map(parse, left))


@pytest.mark.parametrize(
    ("claim", "ends"),
    [
        ("log(x)/x <= 0.35", ["2"]),  # holds at 2, fails at e
        ("1/(5 - x) >= 0", ["1"]),  # rises, through a pole
        ("1/(x - 5) <= 1", ["1"]),
        ("log(9 - x) <= 3", ["1"]),
        ("sqrt(9 - x) <= 3", ["1"]),
        ("(x - 5)^2 >= 1", ["1"]),
        ("(x - 5)^(-2) <= 1", ["1"]),
        ("x - floor(x) <= 1/2", ["1"]),
        ("x <= 5", ["1"]),
        ("x != 5", ["1"]),
        ("x == 1", ["1", "2"]),
        ("a/x <= 1", ["1"]),
        ("1/x <= 1", ["-1"]),
        ("1/x <= 1", ["a"]),
        ("1/x <= 1", ["3", "2"]),
        ("1/x <= 1", []),
        ("x/x^2 <= 1 or x < 0", ["1/2"]),
    ],
)
def test_misuse_is_rejected(claim, ends):
    with pytest.raises(Rejected):
        applied(claim, *ends)


def formula(rng, depth):
    if not depth:
        return rng.choice(["x", "x", "x", "2", "7", "(1/3)", "(-1)", "0"])
    shape = rng.choice("A+B A-B A*B A/B A/B log(A) sqrt(A) exp(-A) A^2 A^(-1) A^(1/3) max(A,B) min(A,B) abs(A)".split())
    return "(" + shape.replace("A", formula(rng, depth - 1)).replace("B", formula(rng, rng.randrange(depth))) + ")"


def test_the_claim_is_defined_on_the_range_and_nowhere_worse_than_at_its_end():
    rng, accepted = random.Random(0), 0
    for _ in range(450):
        low, width = rng.choice([1, 2, 5, 30]), rng.choice([3, 40, None])
        claim = parse(f"{formula(rng, 3)} <= {formula(rng, 1)}")
        try:
            worst = worst_ends(claim, X, (lift(low), *([lift(low + width)] if width else [])), 64)
        except Rejected:
            continue
        sides = [sympy.lambdify(sympy.Symbol("x"), to_sympy(side, evaluate=False), "mpmath") for side in claim.args]
        with mpmath.workdps(40):
            points = [low + mpmath.mpf(width or 200) * (k / 12) ** 3 for k in range(13)]
            gaps = [
                mpmath.mpf(sides[1](p) - sides[0](p)) for p in [*points, *[mpmath.mpf(int(e.value)) for e in worst]]
            ]
        if not worst or gaps[-1] >= 0:
            accepted += 1
            assert min(gaps) >= -1e-12, claim
    assert accepted > 60
