"""Checking the sources in an archive: Overleaf's zip, or a paper's .tar.gz."""

import gzip
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, cast

from ltsym.documents.copies import put, sealed_folder
from ltsym.documents.reading.sources import MAX_BYTES, Problem
from ltsym.documents.report import Report
from ltsym.files import note_input
from ltsym.terms.errors import InputError, TooLarge

MAX_MEMBERS = 10_000
MAX_UNPACKED = 500_000_000  # bytes
_CHUNK = 1 << 20
_NOT_TEXT = tuple(f".{suffix}" for suffix in "pdf png jpg jpeg gif eps ps svg tif tiff mp4 ttf otf zip gz".split())
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RuntimeError)


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    open: Callable[[], IO[bytes]] | None  # None for a link or a device


def check_archive(archive: Path, check_folder: Callable[[Path], Report]) -> Report:
    """Its files are reported as if the archive were a folder: `project.zip/main.tex`."""
    note_input(archive)
    with sealed_folder() as sealed:
        folder = sealed / "sources"
        folder.mkdir()

        def named(text: object) -> str:
            return str(text).replace(str(folder), str(archive)).replace(f"{sealed}{os.sep}", f"{archive}/../")

        passed_over = _unpack(archive, folder)
        try:
            report = check_folder(folder)
        except InputError as error:
            raise InputError("; ".join([named(error), *(f"{p.path}: {p.message}" for p in passed_over[:3])])) from None
    steps = [replace(step, path=Path(named(step.path))) for step in report.steps]
    problems = [replace(p, path=Path(named(p.path)), message=named(p.message)) for p in report.problems]
    return Report(tuple(steps), tuple(sorted([*passed_over, *problems])))


def _unpack(archive: Path, folder: Path) -> list[Problem]:
    """Only plain files are made, so no name can lead through a link. Returns what was passed over."""
    problems, unpacked, place = [], 0, str(archive)
    members = _zipped(archive) if archive.suffix.lower() == ".zip" else _tarred(archive, folder.with_name("stream"))
    try:
        for count, member in enumerate(members, 1):
            if count > MAX_MEMBERS:
                raise TooLarge(f"{archive} holds more than the limit of {MAX_MEMBERS:,} files")
            name = PureWindowsPath(member.name)  # either slash parts it
            if name.suffix.lower() in _NOT_TEXT or {".git", "__MACOSX"} & set(name.parts):
                continue
            if name.anchor or ".." in name.parts or any(PureWindowsPath(part).anchor for part in name.parts):
                problems.append(
                    Problem(archive, 1, 1, f"{member.name} is not read: it leads out of the archive", "error")
                )
            elif member.open is None:
                problems.append(Problem(archive.joinpath(*name.parts), 1, 1, "it is a link, and is not followed"))
            elif member.size > MAX_BYTES:
                message = f"it is larger than the limit of {MAX_BYTES:,} bytes"
                problems.append(Problem(archive.joinpath(*name.parts), 1, 1, message, "error"))
            else:
                _limit(archive, unpacked := unpacked + member.size)
                place = _place(archive, member.name)
                with member.open() as file:
                    put(folder.joinpath(*name.parts), file.read(member.size + 1))
                place = str(archive)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{place}: the archive is damaged ({str(error) or 'it ends too soon'})") from None
    except OSError as error:
        raise InputError(f"{place}: it cannot be unpacked ({error.strerror or error})") from None
    return problems


def _place(archive: Path, name: str) -> str:
    return f"{archive}/{name if name.isprintable() else ascii(name)}"


def _limit(archive: Path, size: int) -> None:
    if size > MAX_UNPACKED:
        raise TooLarge(f"{archive} unpacks to more than the limit of {MAX_UNPACKED:,} bytes")


def _zipped(archive: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(archive) as file:
        for info in file.infolist():
            # Python puts no bound on what the other methods unpack at once.
            if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(
                    f"{_place(archive, info.filename)}: it is encrypted or unusually packed; unzip it first"
                )
            if not info.filename.endswith(("/", "\\")):
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                yield _Member(info.filename, info.file_size, None if is_link else partial(file.open, info))


def _tarred(archive: Path, scratch: Path) -> Iterator[_Member]:
    """The stream is unpacked first, to its end, as only there does gzip say whether it is whole."""
    with (open if archive.suffix.lower() == ".tar" else gzip.open)(archive, "rb") as packed, scratch.open("wb") as out:
        while chunk := packed.read(_CHUNK):
            _limit(archive, out.tell() + len(chunk))
            out.write(chunk)
    with scratch.open("rb") as stream:
        if not archive.name.lower().endswith((".tar", ".tgz", ".tar.gz")) and not tarfile.is_tarfile(stream):
            name = archive.stem if Path(archive.stem).suffix[1:].isalpha() else f"{archive.stem}.tex"
            yield _Member(name, scratch.stat().st_size, lambda: scratch.open("rb"))  # as arXiv packs a lone file
            return
        stream.seek(0)
        with tarfile.open(fileobj=stream, mode="r:") as file:
            for info in file:
                if not info.isdir():
                    opener = cast(Callable[[], IO[bytes]], partial(file.extractfile, info))
                    yield _Member(info.name, info.size, opener if info.isfile() else None)
            stream.seek(file.offset)
            if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile takes a bad header for the end
                raise tarfile.ReadError("it breaks off before its end")
