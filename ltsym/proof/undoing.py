"""A call that is refused leaves the proof as it was."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")
Owner = TypeVar("Owner", bound=Any)


def undone_on_failure(method: Callable[Concatenate[Owner, P], R]) -> Callable[Concatenate[Owner, P], R]:
    """The method's owner lists in `_state()` what may change. Nothing there is changed in place but lists."""

    @wraps(method)
    def guarded(owner: Owner, /, *args: P.args, **keywords: P.kwargs) -> R:
        saved = [(thing, dict(vars(thing))) for thing in owner._state()]
        lists = [(value, list(value)) for _, fields in saved for value in fields.values() if isinstance(value, list)]
        try:
            return method(owner, *args, **keywords)
        except BaseException:
            for thing, fields in saved:
                vars(thing).update(fields)
            for value, items in lists:
                value[:] = items
            raise

    return guarded
