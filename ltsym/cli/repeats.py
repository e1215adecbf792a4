"""An option that takes one value is refused when it gets two. Left to itself, click keeps the last."""

from collections.abc import Sequence
from typing import Any

import click

from ltsym.terms.errors import InputError


def each_once(command: click.Command) -> click.Command:
    for option in command.params:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            _collect(option)
    return command


def _collect(option: click.Option) -> None:
    default, then = option.default, option.callback

    def only(ctx: click.Context, parameter: click.Parameter, values: Sequence[Any]) -> Any:
        first, *others = dict.fromkeys(values) or [None]
        if others:
            raise InputError(f"{option.opts[-1]} takes one value, but is given both {first} and {others[0]}")
        return then(ctx, parameter, first) if then else first

    option.multiple, option.callback = True, only
    option.default = (default,) if isinstance(default, str | int | float) else ()
