"""What each function is. Trusted; `terms/operators.py` says what the fields mean."""

from ltsym.terms.build import ONE, ZERO, E, exp, ge, gt, lt
from ltsym.terms.operators import Operator, declare
from ltsym.terms.tree import node, num

# Hyperbolic functions

COSH: Operator = declare(
    Operator(
        "cosh",
        lambda x: x.cosh(),
        definition=lambda x: (exp(x) + exp(-x)) / 2,
        derivative=lambda x: SINH(x),
        meromorphic=True,
        monotone=1,
        of_size=True,
        bounds=(ONE, None),
        attained=True,
    )
)
SINH: Operator = declare(
    Operator(
        "sinh",
        lambda x: x.sinh(),
        definition=lambda x: (exp(x) - exp(-x)) / 2,
        derivative=COSH,
        meromorphic=True,
        monotone=1,
    )
)
TANH: Operator = declare(
    Operator(
        "tanh",
        lambda x: x.tanh(),
        definition=lambda x: SINH(x) / COSH(x),
        derivative=lambda x: 1 - TANH(x) ** 2,
        meromorphic=True,
        monotone=1,
        bounds=(-ONE, ONE),
    )
)

# The two real branches of Lambert's W

# Any other spelling of -1/e has the last one as its normal form.
_BRANCH_POINT = dict.fromkeys([-(ONE / E), -1 / E, -exp(-ONE), node("mul", num(-1), E ** num(-1))], -1)

W: Operator = declare(
    Operator(
        "lambertw",
        lambda x: x.lambertw(),
        domain=lambda x: [ge(x, -1 / E)],
        derivative=lambda x: exp(-W(x)) / (1 + W(x)),
        interior=lambda x: [gt(x, -1 / E)],
        monotone=1,
        sign=lambda x: x,
        inverse=lambda w: w * exp(w),
        values={ZERO: ZERO},
        edges=_BRANCH_POINT,
    )
)
W_LOWER: Operator = declare(
    Operator(
        "lambertw_lower",
        lambda x: x.lambertw(-1),
        domain=lambda x: [ge(x, -1 / E), lt(x, 0)],
        derivative=lambda x: exp(-W_LOWER(x)) / (1 + W_LOWER(x)),
        interior=lambda x: [gt(x, -1 / E), lt(x, 0)],
        monotone=-1,
        sign=lambda x: -ONE,
        inverse=lambda w: w * exp(w),
        edges=_BRANCH_POINT,
    )
)
LAMBERT = (W.name, W_LOWER.name)
