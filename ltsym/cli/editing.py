"""`ltsym lsp`."""

from pathlib import Path

import click

from ltsym.api.checking import TIMEOUT
from ltsym.editor.server import serve


@click.command
@click.option(
    "--allow",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="FOLDER",
    help="Let documents read it, outside their repository.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=TIMEOUT,
    metavar="SECONDS",
    help=f"For each proof ({TIMEOUT:g}).",
)
@click.option("--stdio", is_flag=True, expose_value=False, help="The only way it speaks; some editors pass this.")
def lsp_command(allow: tuple[Path, ...], timeout: float) -> None:
    """Check notes as they are typed: a language server, for an editor to start.

    It marks errors and warnings, shows a step's reading and proof on hover, and offers fixes.
    """
    serve(allow, timeout)
