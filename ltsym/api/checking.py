"""Check the displayed steps of lecture notes."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from ltsym.documents import checker
from ltsym.documents.reading.sources import Library
from ltsym.documents.report import Report
from ltsym.terms.errors import InputError

TIMEOUT = 2.0


def check(
    path: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    encoding: str = "utf-8",
    allow: Iterable[str | os.PathLike[str]] = (),
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    cache: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Give a verdict on each displayed step of a LaTeX or Markdown file, a notebook, a folder, or a list of these.

    `allow` lists folders and files outside a document's repository that it may take in.
    `timeout` is in seconds, for each proof that is tried. `jobs` is the number of processes, by default one a core.
    `progress` is called with the number of steps judged and the number to judge.
    """
    paths = list(path) if isinstance(path, Iterable) and not isinstance(path, str) else [path]
    if not paths or not all(isinstance(each, str | os.PathLike) for each in paths):
        raise InputError("check takes the path of a file or a folder, or a list of paths")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a positive whole number, not {jobs!r}")
    allowed = [allow] if isinstance(allow, str | os.PathLike) else list(allow)
    if missing := [each for each in allowed if not isinstance(each, str | os.PathLike) or not os.path.exists(each)]:
        raise InputError(f"there is no file or folder {missing[0]} to allow")
    library = Library(encoding, tuple(map(Path, allowed)))
    return checker.check(map(Path, paths), library, float(timeout), jobs, cache, progress)
