"""What is taken on trust about the functions, beside their records. Each returns its premises and its conclusion."""

from ltsym.kernel.goals import Theorem, axiom, require
from ltsym.terms.build import all_of, eq, exp, ge, le
from ltsym.terms.definedness import own_conditions
from ltsym.terms.tree import Term
from ltsym.theories.functions.signature import LAMBERT, W


@axiom
def lambert(w: Term) -> Theorem:
    """The definition of the two real branches of W."""
    require(w.op in LAMBERT, "Lambert's W is needed")
    return own_conditions(w), all_of([eq(w * exp(w), w.args[0]), (ge if w.op == W.name else le)(w, -1)])
