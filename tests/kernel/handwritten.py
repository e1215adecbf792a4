"""Short ways to write goals and certificates by hand."""

from ltsym.elaborate.reading import parse
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal, Step
from ltsym.kernel.replay import Certificate, replay
from ltsym.terms.tree import Term, lift


def term(written) -> Term:
    return parse(written) if isinstance(written, str) else lift(written)


def goal(claim, *given) -> Goal:
    return Goal(Context().assume(*map(term, given)), term(claim))


def by(rule, *parts) -> Step:
    """The parts that are steps are its premises, and the others its arguments."""
    args = tuple(term(part) for part in parts if not isinstance(part, Step))
    return Step(rule, args, tuple(part for part in parts if isinstance(part, Step)))


EVIDENT = by("evident")


def certificate(claim, proof=EVIDENT, given=(), witness=None) -> Certificate:
    pairs = None if witness is None else tuple((term(x), term(value)) for x, value in witness)
    return Certificate(term(claim), tuple(map(term, given)), proof, pairs)


def status(*args, **options) -> str:
    return replay(certificate(*args, **options)).status
