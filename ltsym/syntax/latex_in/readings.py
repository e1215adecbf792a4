"""The several readings of an ambiguous formula."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.errors import SortError

MAX_READINGS = 24

# What is in doubt. A formula typed alone is refused for a doubt about REACH, and has its usual reading otherwise.
REACH = "reach"  # of a logarithm or a slash: \log p/n, 1/2n
BODY = "body"  # of a big operator: \sum_i a_i + b_i
STRAINED = "strained"  # t²/2n as (t²/2) n, or 2k! as (2k)!: it may excuse a step, but is too rare to prove one
POWER = "power"  # after a bracket, of the argument or of the value: \log(x)^2, E(X - m)^2
CALL = "call"  # f(x+y) may be a product
INDEX = "index"  # x^t may be no power

T = TypeVar("T")
Doubt = tuple[str, str]  # its kind, and the text in doubt: the same text is read the same way throughout a step


@dataclass
class Choices:
    """Where one reading departs from the usual one."""

    fixed: dict[Doubt, bool] = field(default_factory=dict)
    met: dict[Doubt, None] = field(default_factory=dict)

    def unusual(self, kind: str, text: str) -> bool:
        self.met[kind, text] = None
        return self.fixed.get((kind, text), False)


@dataclass(frozen=True)
class Reading(Generic[T]):
    value: T
    departures: frozenset[str]  # the kinds of doubt that were settled the unusual way


def readings(read: Callable[[Choices], T]) -> list[Reading[T]]:
    """Each distinct result, the usual one first. There are more than were found if the count is past `MAX_READINGS`."""
    found: list[Reading[T]] = []
    queue, tried, failure = deque([Choices()]), 0, None
    while queue and tried <= MAX_READINGS:
        choices, tried = queue.popleft(), tried + 1
        try:
            value = read(choices)
            if tried > MAX_READINGS or all(value != other.value for other in found):
                found.append(Reading(value, frozenset(kind for (kind, _), other in choices.fixed.items() if other)))
        except (Unreadable, SortError) as error:
            failure = failure or error
        settled = dict(choices.fixed)
        for doubt in [doubt for doubt in choices.met if doubt not in settled]:
            queue.append(Choices({**settled, doubt: True}))
            settled[doubt] = False
    if not found:
        raise Unreadable(str(failure))
    return found + found[-1:] * (MAX_READINGS + 1 - len(found)) if queue else found
