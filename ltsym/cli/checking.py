"""`ltsym check`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ltsym.api.checking import TIMEOUT, check
from ltsym.cli.shared import EXIT_STATUS, chosen_format, emit, format_option, output_option
from ltsym.documents.reading.sources import SUFFIXES
from ltsym.documents.report import FORMATS
from ltsym.terms.errors import InputError


@click.command
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--detail", "-v", is_flag=True, help="List every step, not only errors and warnings.")
@click.option("--encoding", default="utf-8", metavar="NAME", help="Of the files (utf-8).")
@click.option("--allow", multiple=True, metavar="FOLDER", help="Let documents read it, outside their repository.")
@click.option("--since", metavar="REV", help="Warn of steps that were proved at this git commit, and no longer are.")
@click.option("--timeout", type=float, default=TIMEOUT, metavar="SECONDS", help=f"For each proof ({TIMEOUT:g}).")
@click.option("--jobs", "-j", type=int, metavar="N", help="Processes; by default one a core.")
@click.option("--no-cache", is_flag=True, help="Judge every step afresh, and keep nothing.")
@format_option(FORMATS)
@output_option
def check_command(
    paths: tuple[Path, ...],
    detail: bool,
    encoding: str,
    allow: tuple[str, ...],
    since: str | None,
    timeout: float,
    jobs: int | None,
    no_cache: bool,
    format: str | None,
    output: Path | None,
) -> None:
    """Check each displayed step of LaTeX files, Markdown files, notebooks, or folders and archives of them.

    \b
      ltsym check notes.tex
      ltsym check lectures/ -o report.html
      ltsym check overleaf.zip

    The exit status is 1 if a step is refuted or lacks a required proof, else 2 if a file could not be checked,
    and otherwise 0. A comment adds what the text leaves out:

    \b
      % ltsym: given n >= d >= 1
      % ltsym: let t = sqrt(n)
      % ltsym: ignore
      % ltsym: require
    """
    if output and output.suffix.lower() in SUFFIXES and output.exists():
        raise InputError(f"the report would replace the document {output}; name a .txt, .json or .html file")
    with _progress_bar() as progress:
        report = check(
            paths,
            encoding=encoding,
            allow=allow,
            since=since,
            timeout=timeout,
            jobs=jobs,
            cache=not no_cache,
            progress=progress,
        )
    emit(report.render(chosen_format(format, output, FORMATS), detail=detail), output)
    if output and str(output) != "-":
        click.echo(report.tally, err=True)
    sys.exit(EXIT_STATUS["refuted"] if report.fails else 0 if report.is_complete else 2)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("Checking steps", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
