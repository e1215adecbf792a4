"""The least integer from which on a bound meets its target.

A root finder guesses it. Then the integers from the guess on are cut into ranges that the kernel's `trend` rule
settles; an integer at which the bound fails there sends the guess up.
"""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from flint import arb

from ltsym.derive import kl_inverse
from ltsym.derive.bounds import Bound, Values, check_values, require_values
from ltsym.derive.inversion import ranges
from ltsym.kernel.goals import Rejected, Step
from ltsym.kernel.intervals import Interval, enclose, fraction, precision, truth
from ltsym.kernel.replay import Certificate, obligation, replay, with_conditions
from ltsym.kernel.trends import worst_ends
from ltsym.syntax.text import to_text
from ltsym.terms.build import all_of, conjuncts, ge, integer, negation
from ltsym.terms.clock import tick
from ltsym.terms.errors import InputError, TooLarge
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, lift, node

MAX_BITS = 12_288  # of a least integer: about 3,700 digits
_LADDER = (0, 4, 10, 16, 24, 40, 64, 128, 256, 512, 1_024, 2_048, 4_000, 8_192, MAX_BITS)


class NeverReached(InputError):
    """From some integer on, the bound misses its target or does not apply."""


@dataclass(frozen=True)
class Least:
    value: int
    certificate: Certificate  # everything holds from the value on
    before: Certificate | None  # something fails at the integer before; None if the value is 1
    failing: Term | None  # what fails there


def least(bound: Bound, target: Term, n: Term, at: Values, sign: str = "le") -> Least | None:
    """None if the kernel could not confirm an answer."""
    bound, target = kl_inverse.unfolded(bound, target)
    require_values([bound.formula, target], at, but=n)
    check_values(bound, at, target)
    valued = bound.at(at)
    given = [part for hypothesis in valued.given for part in conjuncts(hypothesis) if part.free == {n}]
    return least_from(all_of([*given, node(sign, valued.formula, substitute(target, at))]), n)


def least_from(claim: Term, n: Term) -> Least | None:
    """The least N >= 1 such that the claim, a conjunction in n alone, is defined and true at every integer n >= N."""
    needs = with_conditions((claim,))
    moving = [ranges.written_out(part, n) for part in needs if n in part.free and not ranges.is_routine(part, n)]
    with suppress(ranges.Open):
        low, high = _bracket(moving, n, 0)
        while True:
            first = _crossing(moving, n, low, high) if low else 1
            try:
                return _certified(claim, moving, n, first)
            except ranges.Fails as failure:
                low = failure.args[0]
                low, high = (low, high) if low < high else _bracket(moving, n, low)
    return None


def _point(k: int) -> Interval:
    return Interval(arb(k), arb(k))


def _failing(parts: list[Term], n: Term, k: int) -> Term | None:
    """The first part that is false at k. The parts before it make it defined."""
    if truth(all_of(parts), {n: _point(k)}, ranges.bits_for(k)):
        return None
    for part in parts:
        if (holds := truth(part, {n: _point(k)}, ranges.bits_for(k))) is None:
            holds = ranges.settled(substitute(part, {n: lift(k)}), k)[0]
        if not holds:
            return part
    return None


def _holds(parts: list[Term], n: Term, k: int) -> bool:
    return _failing(parts, n, k) is None


def _bracket(parts: list[Term], n: Term, low: int) -> tuple[int, int]:
    """From an integer at which a part fails, or 0, to such an integer and a larger one at which all hold."""
    for k in [2**bits for bits in _LADDER if 2**bits > low]:
        if (failing := _failing(parts, n, k)) is None:
            if low or k > 1_000:
                return low, k
            continue
        low = k
        if k > 2**20 and _fails_for_ever(failing, n, k):
            raise NeverReached(f"the target is never reached: {to_text(failing)} fails for every large {n.name}")
        if k.bit_length() > MAX_BITS:
            digits = Decimal(k).adjusted()
            raise TooLarge(f"the target is not reached: {to_text(failing)} still fails at {n.name} = 10^{digits}")
    raise ranges.Open


def _fails_for_ever(part: Term, n: Term, k: int) -> bool:
    """Of a part that fails at k."""
    with suppress(Rejected):
        worst_ends(negation(part), n, (lift(k),), ranges.bits_for(k))
        return True
    return ranges.region(n, k).evident(negation(part))


def _crossing(parts: list[Term], n: Term, low: int, high: int) -> int:
    """An integer in (low, high] at which the parts hold, though they fail at the one before."""
    *conditions, last = parts
    bits = ranges.bits_for(high)

    @cache
    def excess(k: int) -> arb | None:
        """The log of bound over target, which is close to linear in log k for most bounds."""
        box = {n: _point(k)}
        sides = [enclose(side, box, bits) for side in last.args] if last.op in ("le", "lt") else [None]
        if not all(side and side.low > 0 and side.high.is_finite() for side in sides):
            return None
        with precision(bits):
            return (sides[0].high / sides[1].high).log().mid()  # type: ignore[union-attr]

    recent, stalled = [low, high], 0
    while high - low > 1:
        tick()
        a, b = recent[-2:]
        guess = None if stalled > 3 else _secant(a, b, excess(a), excess(b), bits)
        if guess is None or not low <= guess <= high:
            guess, stalled = ranges.middle(low, high), -1
        k, width = min(max(guess, low + 1), high - 1), high - low
        level = excess(k)
        with precision(bits):
            clear = level is not None and abs(level) * k > 2**-16
        if clear and level is not None and level > 0 or not _holds(conditions if clear else parts, n, k):
            low = k
        else:
            high = k
        converging = len(recent) > 2 and 4 * abs(k - recent[-1]) < abs(recent[-1] - recent[-2])
        stalled = 0 if converging or 2 * (high - low) <= width else stalled + 1
        recent.append(k)
    return high


def _secant(a: int, b: int, at_a: arb | None, at_b: arb | None, bits: int) -> int | None:
    if at_a is None or at_b is None:
        return None
    with precision(bits):
        step = (arb(a) / b).log() * at_b / (at_b - at_a)
        return int(fraction((b * step.exp()).mid().ceil().mid())) if abs(step) < MAX_BITS else None


def _certified(claim: Term, moving: list[Term], n: Term, first: int) -> Least | None:
    given = (integer(n), ge(n, first))
    goal = obligation(claim, given)
    proofs = {part: ranges.from_on(part, n, first) for part in with_conditions((claim,))}
    steps = tuple([proofs.get(part) or ranges.from_on(part, n, first) for part in conjuncts(goal.claim)])
    certificate = Certificate(claim, given, Step("conjunction", (), steps))
    before = failing = None
    if first > 1:
        if (failing := _failing(moving, n, first - 1)) is None:
            return None
        false = negation(substitute(failing, {n: lift(first - 1)}))
        steps = tuple([ranges.settled(part, first)[1] for part in conjuncts(obligation(false, ()).claim)])
        before = Certificate(false, (), Step("conjunction", (), steps))
    if all(replay(proof).status == "proved" for proof in (certificate, before) if proof):
        return Least(first, certificate, before, failing)
    return None
