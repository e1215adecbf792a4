"""A temporary folder for sources that lie in no folder: an archive's, or a commit's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ltsym.settings import FILE_NAME


@contextmanager
def sealed_folder() -> Iterator[Path]:
    """It passes for a repository with settings of its own, so that a document in it reads nothing outside it."""
    with TemporaryDirectory(prefix="ltsym-") as name:
        folder = Path(name).resolve()
        (folder / ".git").mkdir()
        (folder / FILE_NAME).touch()
        yield folder


def put(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
