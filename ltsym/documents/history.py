"""Steps that were proved at an earlier commit, and no longer are."""

import os
import subprocess
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from ltsym.documents.checker import read
from ltsym.documents.copies import put, sealed_folder
from ltsym.documents.prose.passages import Located
from ltsym.documents.reading.sources import MAX_BYTES, SUFFIXES, Library
from ltsym.documents.report import Report, latex_of
from ltsym.settings import settings
from ltsym.syntax.latex_in.tokens import tokenize
from ltsym.terms.errors import InputError

ALIKE = 0.6  # the share of its text that an edited step keeps
REACH = 20  # steps on either hand, among which an edited step's former self is sought
_SOURCES = (*SUFFIXES, ".sty", ".cls", ".def", ".cfg", ".clo", ".inc", ".toml", ".yml")
_LINK = "120000"


@dataclass(frozen=True)
class Commit:
    name: str  # as the user gave it
    repository: Path
    hash: str


def commit_at(paths: Sequence[Path], name: str) -> Commit:
    """In the repository that holds all of these."""
    repositories = set()
    for folder in {path if path.is_dir() else path.parent for path in paths}:
        top = _git(folder, "rev-parse", "--show-toplevel", failure=f"--since needs a git repository at {folder}")
        repositories.add(Path(os.fsdecode(top.removesuffix(b"\n"))).resolve())
    if len(repositories) > 1:
        raise InputError("--since takes the files of one repository at a time")
    repository = repositories.pop()
    verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"]
    failure = f"--since {name}: there is no such commit in {repository}; a shallow clone may lack it"
    found = _git(repository, *verify, name, failure=failure).decode().strip()
    return Commit(name, repository, _git(repository, *verify, f"{found}^{{commit}}", failure=failure).decode().strip())


def _git(folder: Path, *arguments: str, input: bytes = b"", failure: str = "--since: git failed") -> bytes:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], input=input, capture_output=True)
    except (OSError, ValueError) as error:
        raise InputError(f"--since needs git, which could not be run: {error}") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(failure + (f" ({said})" if said else ""))
    return done.stdout


def with_lost_proofs(
    report: Report,
    chains: Sequence[Located],
    library: Library,
    commit: Commit,
    judge: Callable[[Sequence[Located], Library], Report],
) -> Report:
    """`report` is on `chains`. Of the commit's steps, only those are judged that have changed and are now in doubt."""
    doubted = [k for k, step in enumerate(report.steps) if step.status != "proved" and step.code != "ignored"]
    if not doubted:
        return report
    with sealed_folder() as folder:
        old_library = Library(library.encoding, (folder,))
        files = _check_out(commit, library, folder)
        try:
            old, new = _places(read(files, old_library) if files else []), _places(chains)
        except InputError as error:
            message = str(error).replace(str(_mirror(folder, commit.repository)) + os.sep, "")
            raise InputError(f"at {commit.name}, {message}") from None
        former = _former_selves(old, new)
        changed = {k: old[former[k]] for k in doubted if k in former and old[former[k]].whole != new[k].whole}
        wanted = list(dict.fromkeys(place.chain for place in changed.values()))
        verdicts = dict(zip(_places(wanted), judge(wanted, old_library).steps, strict=True))
    steps = list(report.steps)
    for k, place in changed.items():
        if verdicts[place].status == "proved":
            steps[k] = steps[k].no_longer_proved(commit.name, verdicts[place])
    return replace(report, steps=tuple(steps))


def _mirror(folder: Path, path: Path) -> Path:
    return folder / path.relative_to(path.anchor)


def _check_out(commit: Commit, library: Library, folder: Path) -> list[Path]:
    """Copy the commit's sources. Returns the documents among them that are read now, or have since been moved away."""
    repository = commit.repository
    current = {source.path.resolve() for source in library.sources[1:]}
    current |= {path for file in current if (path := settings(file.parent).path)}
    named = {Path(os.path.abspath(source.path)) for source in library.sources[1:]}
    entries = {}
    for row in filter(None, _git(repository, "ls-tree", "-rlz", commit.hash).split(b"\0")):
        fields, _, name = os.fsdecode(row).partition("\t")
        mode, kind, blob, size = fields.split()
        path = repository / name
        is_wanted = mode == _LINK or name.lower().endswith(_SOURCES) or path in current
        if kind == "blob" and is_wanted and size.isdigit() and int(size) <= MAX_BYTES and ".." not in path.parts:
            entries[path] = mode, blob, int(size)
    contents = _git(repository, "cat-file", "--batch", input="".join(f"{e[1]}\n" for e in entries.values()).encode())
    links, at = {}, 0
    for path, (mode, _, length) in entries.items():
        start = contents.index(b"\n", at) + 1
        data, at = contents[start : start + length], start + length + 1
        if mode == _LINK:
            links[path] = Path(os.path.normpath(path.parent / os.fsdecode(data)))
        else:
            put(_mirror(folder, path), data)
    listed = _git(repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(b"\0")
    for path in current - entries.keys() - {repository / os.fsdecode(name) for name in listed}:
        if path.is_file():  # git does not keep it: it is ignored, in a submodule, or outside
            put(_mirror(folder, path), path.read_bytes())
    for path, target in links.items():  # last, so that no file is written through one
        with suppress(OSError):
            _mirror(folder, path).parent.mkdir(parents=True, exist_ok=True)
            _mirror(folder, path).symlink_to(_mirror(folder, target))
    documents = [path for path in entries if path.suffix.lower() in SUFFIXES and path not in links]
    return [_mirror(folder, path) for path in documents if path in current | named or not path.exists()]


@dataclass(frozen=True)
class _Place:
    """A step, as a position in a chain."""

    chain: Located
    position: int

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(token.text for token in tokenize(latex_of(self.chain.task, self.position)) if token.text != " ")

    @property
    def whole(self) -> Hashable:
        """All that its verdict depends on."""
        return self.chain.task, self.chain.ignored, self.position


def _places(chains: Sequence[Located]) -> list[_Place]:
    return [_Place(chain, position) for chain in chains for position in range(len(chain.signs))]


def _former_selves(old: Sequence[_Place], new: Sequence[_Place]) -> dict[int, int]:
    """For each new step the old one that it was, if any. It may have been moved, or else edited."""
    former: dict[int, int] = {}
    marks: list[Callable[[_Place], Hashable]] = [
        lambda place: place.whole,
        lambda place: (place.tokens, place.chain.task.before[-1:], place.chain.task.lead),
        lambda place: (place.tokens, place.chain.task.lead),
        lambda place: place.tokens,
    ]
    for mark in marks:
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for j in sorted(set(range(len(old))) - set(former.values())):
            free[mark(old[j])].append(j)
        for k, place in enumerate(new):
            if k not in former and (same := free[mark(place)]):
                former[k] = same.popleft()
    taken = set(former.values())
    for _, _, k, j in sorted(_likenesses(old, new, dict(former))):
        if k not in former and j not in taken:
            former[k] = j
            taken.add(j)
    return former


def _likenesses(
    old: Sequence[_Place], new: Sequence[_Place], former: dict[int, int]
) -> Iterator[tuple[float, int, int, int]]:
    """Unmatched steps, new and old, that stand at about the same place and read alike. The best sort first."""
    taken, expected = set(former.values()), -1
    for k, place in enumerate(new):
        expected = former.get(k, expected + 1)
        if k in former:
            continue
        matcher = SequenceMatcher(None, b=place.tokens, autojunk=False)
        following = next((former[n] - (n - k) for n in range(k + 1, min(k + REACH, len(new))) if n in former), expected)
        near = {j for middle in (expected, following) for j in range(middle - REACH, middle + REACH + 1)}
        for j in near - taken:
            if 0 <= j < len(old):
                matcher.set_seq1(old[j].tokens)
                if matcher.quick_ratio() >= ALIKE and (ratio := matcher.ratio()) >= ALIKE:
                    yield -ratio, abs(j - expected), k, j
