"""`ltsym table`, `ltsym plot` and `ltsym handout`."""

import re
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from ltsym.api import publishing
from ltsym.cli.shared import (
    FORMATS,
    assignments,
    at_option,
    chosen_format,
    command,
    emit,
    format_option,
    given_option,
    is_captured,
    output_option,
    rendered,
)
from ltsym.publish.plots import PICTURES
from ltsym.render.exposition import Latex
from ltsym.terms.errors import InputError

_TABLE_FORMATS = (*FORMATS, "csv")
_PLOT_FORMATS = (*_TABLE_FORMATS, *PICTURES)
_EMBEDDED = re.compile(r"data:image/png;base64,([A-Za-z0-9+/=]+)")


def _named(ctx: click.Context, parameter: click.Parameter, bounds: tuple[str, ...]) -> tuple[Any, ...]:
    """A bound is no equation, so NAME=BOUND names a column. The = of a sum stands inside brackets."""
    found = [re.fullmatch(r"((?:\$[^$]*\$|[^$=<>({\\\[])+)=(.+)", bound, re.DOTALL) for bound in bounds]
    return tuple(
        [{pair[1].strip(): pair[2].strip()} if pair else bound for pair, bound in zip(found, bounds, strict=True)]
    )


def _comparing(function: Callable[..., None]) -> Callable[..., None]:
    """The arguments that tables and plots share."""
    options = [
        click.argument("bounds", nargs=-1, required=True, callback=_named),
        click.option(
            "--vary",
            multiple=True,
            metavar="NAME=VALUES",
            callback=assignments,
            help="n=100,1000 or d=1..20, or n=100..1e6:5 for five values in geometric steps.",
        ),
        at_option,
        given_option,
        click.option("--solve-for", metavar="NAME", help="Give the least n that meets the target, not the value."),
        click.option("--target", metavar="FORMULA", help="What the bound is to reach: eps, or delta for a tail."),
        click.option("--vacuous", metavar="LEVEL", help="Mark values from this level on; named bounds know theirs."),
        click.option("--caption", default="", help="Plain text, or LaTeX with --latex."),
        click.option("--latex", is_flag=True, help="The caption and the columns' names are LaTeX."),
        click.option("--label", default="", help="For \\ref."),
        click.option("--standalone", is_flag=True, help="A whole LaTeX document."),
        output_option,
    ]
    for option in reversed(options):
        function = option(function)
    return function


@command
@_comparing
@click.option("--digits", type=int, default=4, help="Significant digits (4).")
@click.option("--siunitx", is_flag=True, help="Align the numbers with siunitx.")
@click.option("--bold-best", is_flag=True, help="Set the smallest entry of each row in bold.")
@format_option(_TABLE_FORMATS)
def table_command(
    bounds: tuple[str, ...], format: str | None, standalone: bool, output: Path | None, **options: Any
) -> None:
    """Tabulate values or sample sizes, rounded up. With no values, compare formulas and sample complexities.

    \b
      ltsym table vc finite-class --vary n=100,1000,10000 --at d=10 --at H=100 --at delta=0.05
      ltsym table vc --solve-for n --vary eps=0.1,0.05 --at d=10 --at delta=0.05
      ltsym table "slow=sqrt(d/n)" "fast=8*d/n" --vary n=100,1000 --at d=10
    """
    format = chosen_format(format, output, _TABLE_FORMATS, standalone)
    bounds = _with_latex(bounds, options)
    table = publishing.table(*bounds, **options)
    if not is_captured(table):
        _write(rendered(table, format, standalone), output)


@command
@_comparing
@format_option(_PLOT_FORMATS)
def plot_command(
    bounds: tuple[str, ...], format: str | None, standalone: bool, output: Path | None, **options: Any
) -> None:
    """Plot bounds against n, or sample sizes against the target, on log axes.

    \b
      ltsym plot vc finite-class --at d=10 --at H=1e9 --at delta=0.05 -o bounds.tex
      ltsym plot vc --solve-for n --vary eps=0.01..0.5 --at d=10 --at delta=0.05 -o sizes.png
    """
    format = chosen_format(format, output, _PLOT_FORMATS, standalone)
    if format in PICTURES and output is None:
        raise InputError(f"a picture needs a file, as in -o plot.{format}")
    bounds = _with_latex(bounds, options)
    plot = publishing.plot(*bounds, **options)
    if options["caption"] or format in (*PICTURES, "csv"):  # otherwise the caption says it
        for omission in plot.omissions:
            click.echo(f"Warning: {omission}", err=True)
    if format in PICTURES:
        emit(plot.picture(format), output)
    elif not is_captured(plot):
        _write(rendered(plot, format, standalone), output)


@command
@click.argument("names", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="The whole syllabus, from risk to localisation.")
@at_option
@click.option("--title", default="", help="Plain text.")
@click.option("--no-proofs", is_flag=True, help="State the theorems only.")
@click.option("--fragment", is_flag=True, help="LaTeX to \\input, without a preamble.")
@click.option("--standalone", is_flag=True, hidden=True)
@format_option(("latex", "markdown", "text", "json"))
@output_option
def handout_command(
    names: tuple[str, ...],
    everything: bool,
    at: dict[str, str],
    title: str,
    no_proofs: bool,
    fragment: bool,
    standalone: bool,
    format: str | None,
    output: Path | None,
) -> None:
    """Write a lecture note: definitions, theorems with proofs, sample complexity, rate, a table and a plot.

    \b
      ltsym handout vc -o vc.tex
      ltsym handout --all -o notes.md
    """
    if bool(names) == everything:
        raise InputError("give either the names of theorems, as in `ltsym handout vc`, or --all")
    format = chosen_format(format, output, ("latex", "markdown", "text", "json"), standalone)
    notes = publishing.handout(*names, at=at, title=title, proofs=not no_proofs)
    _write(notes.render(format, standalone=standalone or format == "latex" and not fragment), output)


def _with_latex(bounds: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, ...]:
    """Take `--latex` out of the options, and mark the author's words accordingly."""
    if not options.pop("latex"):
        return bounds
    options["caption"] = Latex(options["caption"])
    return tuple([{Latex(name): each for name, each in b.items()} if isinstance(b, dict) else b for b in bounds])


def _write(text: str, output: Path | None) -> None:
    """The pictures of a Markdown file go into files beside it, where any viewer finds them."""
    pictures: dict[Path, bytes] = {}

    def set_aside(found: re.Match[str]) -> str:
        assert output is not None
        path = output.with_name(f"{output.stem}-figure-{len(pictures) + 1}.png")
        pictures[path] = b64decode(found[1])
        return quote(path.name)

    if output is not None and output.suffix.lower() in (".md", ".markdown", ".qmd", ".rmd"):
        text = re.sub(rf"(?<=!\[plot\]\(){_EMBEDDED.pattern}", set_aside, text)
    for path, data in pictures.items():
        emit(data, path)
    emit(text, output)
