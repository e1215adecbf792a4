"""`big-o`, `rate`, `compare` and `fixed-point`."""

from typing import Any

import click

from ltsym.api import asymptotics
from ltsym.cli.repeats import each_once
from ltsym.cli.shared import at_option, command, given_option, prints_result, timeout_option
from ltsym.render.result import Result


@each_once
@command
@click.argument("f")
@click.argument("g")
@given_option
@click.option(
    "--kind", default="O", metavar="O|Omega|Theta", help="An upper bound (the default), a lower one, or both."
)
@at_option
@timeout_option
@prints_result
def big_o_command(**arguments: Any) -> Result:
    """Decide F = O(G) on the region given: prove it with a constant, or find a path on which F/G is unbounded.

    \b
      ltsym big-o "log(e*n/d)" "log(n/d)" --given "d >= 1" --given "n >= 2*d"
    """
    return asymptotics.big_o(**arguments)


@each_once
@command
@click.argument("f")
@given_option
@click.option("--tilde", is_flag=True, help="Hide logarithmic factors, and say which.")
@click.option("--fixed", multiple=True, metavar="NAME", help="Let the constant depend on this variable. Repeatable.")
@click.option("--limit", metavar="LIMIT", help='Give the leading term too, as "n -> oo" or "eps -> 0".')
@at_option
@timeout_option
@prints_result
def rate_command(**arguments: Any) -> Result:
    """Simplify a bound to what is written inside O(.), with the constant. With no --given, use the usual region.

    \b
      ltsym rate vc
      ltsym rate vc --tilde --fixed delta
    """
    return asymptotics.rate(**arguments)


@each_once
@command
@click.argument("first")
@click.argument("second")
@click.option("--over", default="n", metavar="NAME", help="The variable that grows (n).")
@given_option
@at_option
@click.option("--level", default="1", metavar="VALUE", help="A bound that is not below this is vacuous (1).")
@timeout_option
@prints_result
def compare_command(**arguments: Any) -> Result:
    """Say which of two bounds is smaller and from which n on, and from which n each is not vacuous.

    \b
      ltsym compare vc finite-class --at d=10 --at H=2^100 --at delta=0.05
    """
    return asymptotics.compare(**arguments)


@each_once
@command
@click.argument("psi")
@click.option("--over", default="r", metavar="NAME", help="The radius (r).")
@click.option("--gamma", default="1", metavar="VALUE", help="The factor on the right side (1).")
@click.option("--power", default="2", metavar="NUMBER", help="The power of the radius on the right side (2).")
@given_option
@at_option
@timeout_option
@prints_result
def fixed_point_command(**arguments: Any) -> Result:
    """Find the least r > 0 from which on PSI <= gamma*r^power, and its rate.

    \b
      ltsym fixed-point "sigma*r*sqrt(d/n)" --gamma gamma
    """
    return asymptotics.fixed_point(**arguments)
