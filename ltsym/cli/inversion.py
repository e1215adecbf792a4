"""`ltsym eval` and `ltsym invert`."""

import click

from ltsym.api.inversion import invert, value_of
from ltsym.cli.repeats import each_once
from ltsym.cli.shared import at_option, command, given_option, prints_result, timeout_option
from ltsym.render.result import Result


@each_once
@command
@click.argument("bound")
@at_option
@given_option
@click.option("--digits", type=int, default=30, metavar="COUNT", help="Significant digits (30).")
@prints_result
def eval_command(bound: str, at: dict[str, str], given: tuple[str, ...], digits: int) -> Result:
    """Evaluate BOUND, a formula or a name from the catalogue, with every digit right.

    \b
    ltsym eval vc --at n=10000 --at d=10 --at delta=0.05
    ltsym eval "log(H/delta)/n" --at H=2^1000 --at delta=1e-300 --at n=1e6 --digits 50
    """
    return value_of(bound, at, digits, given)


@each_once
@command
@click.argument("bound")
@click.option("--target", metavar="FORMULA", help="What the bound must not exceed (eps; delta for a named tail bound).")
@click.option("--solve-for", metavar="NAME", help="The unknown (n).")
@at_option
@given_option
@timeout_option
@prints_result
def invert_command(
    bound: str, target: str | None, solve_for: str | None, at: dict[str, str], given: tuple[str, ...], timeout: float
) -> Result:
    """Solve BOUND <= TARGET: as a textbook would, exactly and, at values, in numbers.

    \b
    ltsym invert vc --at d=10 --at delta=0.05 --at eps=0.1
    ltsym invert "sqrt(2*d*log(e*n/d)/n)" --given "n >= d >= 1"
    ltsym invert "2*exp(-2*n*eps^2) <= delta" --solve-for eps
    ltsym invert "n < 8*log(n)"
    """
    return invert(bound, target, solve_for, given, at, timeout)
