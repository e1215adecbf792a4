"""Reading and writing users' files. Within `one_run`, no output replaces an input or another output."""

import os
import shutil
import stat
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from ltsym.terms.errors import InputError, TooLarge


@dataclass(frozen=True)
class _Run:
    """Files are held by identity, so that a link or another spelling is the same file."""

    inputs: set[Hashable] = field(default_factory=set)
    outputs: set[Hashable] = field(default_factory=set)  # written, or still to be
    written: set[Hashable] = field(default_factory=set)
    drafts: dict[Path, Path] = field(default_factory=dict)  # by the file that each will replace


_run: ContextVar[_Run | None] = ContextVar("run", default=None)


@contextmanager
def one_run() -> Iterator[None]:
    """Outputs take their places only at the end, as any of them may yet turn out to be an input."""
    token = _run.set(run := _Run())
    try:
        yield
    except (SystemExit, BrokenPipeError):  # the work is done
        _put_in_place(run.drafts)
        raise
    else:
        _put_in_place(run.drafts)
    finally:
        _run.reset(token)
        for draft in run.drafts.values():
            with suppress(OSError):
                draft.unlink()


def identity(file: Path | int) -> Hashable | None:
    """Of a path or a descriptor. None for a device or a pipe, where writing destroys nothing."""
    try:
        status = os.stat(file)
    except OSError:
        return None if isinstance(file, int) else os.path.normcase(os.path.realpath(file))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def note_input(path: Path) -> None:
    """For whatever opens a user's file otherwise than by `read_text`."""
    if (run := _run.get()) and (file := identity(path)):
        run.inputs.add(file)
        if file in run.outputs:
            raise _overwrites_input(path)


def note_output(file: Path | int, *, written: bool = False) -> None:
    """Said early, it has a clash refused before the work."""
    if (run := _run.get()) and (key := identity(file)):
        name = file if isinstance(file, Path) else "the file that standard output goes to"
        if key in run.inputs:
            raise _overwrites_input(name)
        if key in run.written:
            raise InputError(f"two outputs would be written to {name}; give each its own file")
        run.outputs.add(key)
        if written:
            run.written.add(key)


def _overwrites_input(name: Path | str) -> InputError:
    return InputError(f"{name} is an input, and the output would replace it; write to another file")


def read_text(path: Path, max_bytes: int) -> str:
    """A UTF-8 file, with or without a byte-order mark."""
    try:
        with path.open("rb") as file:
            note_input(path)
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise TooLarge(f"{path} is larger than the limit of {max_bytes:,} bytes")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failure or an interruption leaves the old one as it was."""
    if not (run := _run.get()):
        with one_run():
            write_whole(path, data)
        return
    note_output(path, written=True)
    with _writing(path):
        if path.exists() and not path.is_file():  # a device or a pipe
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        draft = run.drafts[target] = target.with_name(f".ltsym-{os.urandom(8).hex()}")
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)


def _put_in_place(drafts: dict[Path, Path]) -> None:
    for target, draft in drafts.items():
        with _writing(target):
            draft.replace(target)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
