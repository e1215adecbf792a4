"""Where a supremum or an infimum in one real variable may be attained."""

from ltsym.algebra.roots import roots
from ltsym.kernel import calculus
from ltsym.kernel.context import Context
from ltsym.letters import WHOLE_LETTERS
from ltsym.search.operators.forms import new_variable
from ltsym.search.operators.scalars import abstracted
from ltsym.terms.build import REALS, conjuncts, gap
from ltsym.terms.definedness import is_infinite
from ltsym.terms.scalars import has_operators
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term


def turning_points(ctx: Context, extreme: Term) -> list[Term]:
    """The roots of the derivative, and then the ends of the set. They need not lie in it."""
    domain, x = extreme.domain, new_variable(extreme.variable, ctx, extreme)
    may_be_whole = x.name.partition("_")[0].rstrip("'") in WHOLE_LETTERS
    if domain.op == "filter" and domain.domain is REALS and not may_be_whole:
        limits = conjuncts(body_at(domain, x))
        ends = [end for c in limits if c.op in ("le", "ge") and not has_operators(c) for end in roots(gap(c), x, ctx)]
    elif domain is REALS or domain.op == "interval":
        limits, ends = [], [end for end in domain.args if not is_infinite(end)]
    else:
        return []
    f, values = abstracted(body_at(extreme, x), x)
    if has_operators(f) or x not in f.free or not calculus.is_smooth(f, x):
        return []
    found = roots(calculus.derivative(f, x), x, ctx.assume(*limits))
    return [*[substitute(root, values) for root in found], *ends]
