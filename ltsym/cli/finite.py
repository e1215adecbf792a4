"""`ltsym finite`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import Progress

from ltsym.api.finite import finite_class
from ltsym.cli.shared import command, prints_result
from ltsym.render.result import Result


@contextmanager
def _progress() -> Iterator[Any]:
    """A bar for each task on a terminal, gone once the work is."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bars:
        bar = cache(lambda task: bars.add_task(task, total=1))
        yield lambda task, share: bars.update(bar(task), completed=share, visible=share < 1)


@command
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--transpose", is_flag=True, help="The rows are points, and the columns functions.")
@click.option(
    "--header/--no-header", default=None, help="Whether the first row holds names (by default, if it is text)."
)
@click.option("--labels/--no-labels", default=None, help="Likewise for the first column.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1,000 leaves a doubt.")
@click.option(
    "--samples", type=int, metavar="COUNT", help="Sign vectors to draw (20,000 beyond 20 points); 0 takes all."
)
@click.option("--seed", type=int, default=0, help="Of the draws (0).")
@click.option("--confidence", type=float, default=0.95, help="Of an estimate's interval (0.95).")
@click.option("--timeout", type=float, default=60.0, metavar="SECONDS", help="Refuse an answer that takes longer (60).")
@prints_result
def finite_command(file: Path, **options: Any) -> Result:
    """Set the true complexities of a finite class beside Massart's and Sauer's bounds.

    FILE is a CSV file with a row for each function and a column for each point.
    """
    with _progress() as progress:
        found = finite_class(file, progress=progress, **options)
        found.summary()  # does the work while the bars are shown
    return found
