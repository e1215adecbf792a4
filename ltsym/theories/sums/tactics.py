"""When the tactics for sums and integrals are tried."""

from ltsym.kernel.goals import Goal
from ltsym.search.plans import ANY, EQUAL, UNEQUAL, Moves, Tactic
from ltsym.theories.sums import binomials, integrals, series, sums


def _convergence(goal: Goal) -> Moves:
    tactic = {"sum": sums.convergence, "integral": integrals.convergence}.get(goal.claim.args[0].op)
    return tactic(goal) if tactic else iter(())


TACTICS = [
    Tactic(50, sums.reversal, ANY),
    Tactic(60, binomials.beyond_the_top, ANY),
    Tactic(70, sums.sums, ANY),
    Tactic(80, integrals.integrals, ANY),
    Tactic(90, integrals.parameters, ANY),
    Tactic(100, binomials.coefficients, UNEQUAL),
    Tactic(110, sums.termwise, UNEQUAL | EQUAL),
    Tactic(115, series.as_one, UNEQUAL | EQUAL),
    Tactic(320, sums.products, ANY, delay=0.1),
]
OPENINGS = {"converges": _convergence}
