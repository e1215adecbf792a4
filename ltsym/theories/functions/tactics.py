"""How the prover uses what is known of the functions."""

from functools import partial

from ltsym.algebra.polynomials import nested_atoms
from ltsym.models.sampling import direction
from ltsym.search.plans import Comparison, Moves, by, generalised, positive, quoted, restated, splitting
from ltsym.search.tactics.estimates import slope_in, solved_for
from ltsym.terms.build import ONE, gap, ge
from ltsym.theories.functions import lemmas
from ltsym.theories.functions.signature import LAMBERT, W_LOWER


def lambert(view: Comparison) -> Moves:
    ctx = view.ctx
    for a in [a for a in nested_atoms(view.poly) if a.op in LAMBERT][:1]:
        w, lower = a.term, a.op == W_LOWER.name
        canonical = Comparison(view.goal.to(view.about(view.poly.term)), view.poly)
        value, slope = solved_for(canonical, w), slope_in(canonical, w)
        if value is not None and slope and not view.is_equation and (turn := direction(ctx, slope[0])):
            lemma = lemmas.lambert(lower, turn > 0, view.strict)
            fact, share = lemma.at(x=w.args[0], a=value), slope[0].scaled(turn)
            then = {1: partial(lemma.proves, x=w.args[0], a=value)}
            yield 0.1, by(view.goal, "arithmetic", ONE, share.term * gap(fact), positive(share), fact, then=then)
            if not direction(ctx, ctx.normal(value + 1)):
                yield 0.5, splitting(view.goal, ge(value, -1))
        defined = partial(quoted, ("lambert", w), partial(generalised, term=w, names="wvu"))
        yield 0.4, restated(view.goal, canonical.goal.claim, defined)


TACTICS = [lambert]
