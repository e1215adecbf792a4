"""Time limits without threads, signals or processes: every loop that can run long calls `tick`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class OutOfTime(Exception):
    """The time limit has passed."""


@dataclass
class Watch:
    ran_out: bool = False


_watches: ContextVar[tuple[Watch, ...]] = ContextVar("watches", default=())


def _run_out() -> None:
    for watch in _watches.get():
        watch.ran_out = True


def tick() -> None:
    if monotonic() > _deadline.get():
        _run_out()
        raise OutOfTime


def remaining() -> float:
    """Seconds left; infinite outside any limit."""
    if (seconds := _deadline.get() - monotonic()) <= 0:
        _run_out()
    return seconds


@contextmanager
def watching() -> Iterator[Watch]:
    """Tells whether any time limit passed inside it, whoever caught that. The outcome may then differ another time."""
    token = _watches.set((*_watches.get(), watch := Watch()))
    try:
        yield watch
    finally:
        _watches.reset(token)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make `tick` raise `OutOfTime` after `seconds`. An inner limit never extends an outer one."""
    token = _deadline.set(min(_deadline.get(), monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)
