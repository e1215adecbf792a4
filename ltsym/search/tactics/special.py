"""Factorials by Stirling's formula, and Lambert's W by its definition."""

from functools import partial

from ltsym.algebra.polynomials import by_powers, nested_atoms
from ltsym.models.sampling import direction, plausible
from ltsym.search import lemmas
from ltsym.search.plans import Comparison, Moves, by, generalised, positive, quoted, restated, splitting
from ltsym.search.tactics.estimates import slope_in, solved_for
from ltsym.terms.build import ONE, add, gap, ge
from ltsym.terms.tree import Term


def stirling(view: Comparison) -> Moves:
    """Bound every logarithm of a factorial at once, each on the side that its sign asks for."""
    ctx, rest, parts, needed, proofs = view.ctx, view.poly, [], list[Term](), {}
    for a in view.poly.atoms:
        if a.op == "log" and a.parts[0].term.op == "factorial" and set(powers := by_powers(view.poly, a)) <= {0, 1}:
            n, turn = a.parts[0].term.args[0], direction(ctx, powers[1])
            if not plausible(ctx, ge(n, 1)):
                yield 0.3, splitting(view.goal, ge(n, 1))
                return
            lemma, share = lemmas.STIRLING_BELOW if turn > 0 else lemmas.STIRLING_ABOVE, powers[1].scaled(turn)
            rest -= share * ctx.normal(gap(lemma.at(n=n)))
            parts.append(share.term * gap(lemma.at(n=n)))
            needed += [positive(share), lemma.at(n=n)]
            proofs[len(needed) - 1] = partial(lemma.proves, n=n)
    if parts:
        last, form = positive(rest, strict=False), add([*parts, rest.term])
        yield 1.2, by(view.goal, "arithmetic", ONE, form, *needed, last, note="by Stirling's formula", then=proofs)


def lambert(view: Comparison) -> Moves:
    ctx = view.ctx
    for a in [a for a in nested_atoms(view.poly) if a.op.startswith("lambertw")][:1]:
        w, lower = a.term, a.op == "lambertw_lower"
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
