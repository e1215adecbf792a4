"""What each command means at a point of a document. A definition ends with its group, and may be unknown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from ltsym.documents.reading.macros import Macro


@dataclass(frozen=True)
class Standard:
    """A character, or a command as TeX or a package defines it, whatever its name has been made to mean since."""

    name: str


@dataclass(frozen=True)
class Unknown:
    reason: str
    is_standard: bool = False  # all that is unknown is whether it exists


Meaning = Macro | Standard | Unknown
Truth = bool | None  # None if it cannot be decided
RELAX, UNDEFINED = Standard("\\relax"), Standard("\\undefined")

_ENGINE = re.compile(r"\\(?:if)?(?:pdf|XeTeX|[Ll]ua|directlua|U[a-z]|HCode)")
_DEFINITION = re.compile(
    r"\\(?:[egx]?def|let|newif|(?:new|provide)[a-z]+\*?|@namedef|csg?def|Declare[A-Za-z]+\*?|[A-Za-z]+DocumentCommand)"
    r"\s*\{?(?:\\csname\s|\\)?([A-Za-z@]+)"
)


@cache
def standard_names() -> dict[str, frozenset[str]]:
    """The commands without an @ that "latex" itself, and each of the commonest classes and packages, defines.

    tests/documents/standard_names.py writes the list.
    """
    entries = re.split(r"\n(?! )", files(__package__).joinpath("standard_names.txt").read_text("utf-8").strip())
    return {owner: frozenset("\\" + name for name in names) for owner, *names in map(str.split, entries)}


@dataclass
class Group:
    kind: str  # what opened it
    is_math: bool
    saved: dict[str, Meaning | None] = field(default_factory=dict)  # what its end brings back


@dataclass
class Meanings:
    usual: Mapping[str, Macro]  # unless the document says otherwise
    declared: frozenset[str] = frozenset()  # those of `usual` that count as defined
    own: dict[str, Meaning] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=lambda: [Group("", is_math=False)])
    packages: dict[str, Truth] = field(default_factory=dict)  # and classes, by their file names
    has_unread_packages: bool = False  # which may define anything
    authors_names: set[str] = field(default_factory=set)  # that a file of the document defines somewhere

    def of(self, name: str) -> Meaning:
        found = self.own.get(name)
        if isinstance(found, Unknown) and found.is_standard:
            return Standard(name)
        return (self.usual.get(name) or Standard(name)) if found is None or found is UNDEFINED else found

    def is_defined(self, name: str) -> Truth:
        if (found := self.own.get(name)) is not None:
            return None if isinstance(found, Unknown) else found != UNDEFINED
        if name in self.declared or not name[1:2].isalpha() and "@" not in name and len(name) <= 2:
            return True
        if _ENGINE.match(name) or "\\" in name[1:]:
            return None
        listed = standard_names()
        owners = [self.packages[file] for file in self.packages if name in listed.get(file.rpartition(".")[0], ())]
        if name in listed["latex"] or any(owners):
            return True
        if owners:
            return None
        if name in self.authors_names or re.fullmatch(r"\\@?un(?:defined|known)\w*", name, re.IGNORECASE):
            return False
        is_internal = "@" in name and not name.startswith("\\@toggle@")
        return None if self.has_unread_packages or is_internal else False

    def note_definitions(self, text: str) -> None:
        """A name that the author defines, as an include guard does, is taken to be no package's."""
        self.authors_names.update("\\" + name for name in _DEFINITION.findall(text))

    def define(self, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
        if is_global:
            for group in self.groups:
                group.saved.pop(name, None)
        elif len(self.groups) > 1:
            self.groups[-1].saved.setdefault(name, self.own.get(name))
        self.own[name] = meaning

    @property
    def is_math(self) -> bool:
        return self.groups[-1].is_math

    def open(self, kind: str, is_math: bool | None = None) -> None:
        self.groups.append(Group(kind, self.is_math if is_math is None else is_math))

    def close(self, *kinds: str, within: int = 8) -> bool:
        """End the innermost group of one of these kinds, and any that were left open inside it."""
        depth = next((k for k, group in enumerate(self.groups[: -within - 1 : -1], 1) if group.kind in kinds), 0)
        for _ in range(depth):
            for name, old in self.groups.pop().saved.items():
                if old is None:
                    del self.own[name]
                else:
                    self.own[name] = old
        return depth > 0

    def copy(self) -> "Meanings":
        groups = [replace(group, saved=dict(group.saved)) for group in self.groups]
        return replace(self, own=dict(self.own), groups=groups, packages=dict(self.packages))

    def merge(self, other: "Meanings", test: str) -> None:
        """After the branches of an undecided test, keep only what they agree on."""

        def agreed(name: str, one: Meaning | None, two: Meaning | None) -> Meaning | None:
            if one is two or one == two:
                return one
            is_standard = all(
                m in (None, Standard(name)) or isinstance(m, Unknown) and m.is_standard for m in (one, two)
            )
            return Unknown(f"the meaning of {name} depends on {undecided(test)}", is_standard)

        for mine, theirs in zip(self.groups, other.groups, strict=False):
            for name in mine.saved.keys() | theirs.saved.keys():
                olds = mine.saved.get(name, self.own.get(name)), theirs.saved.get(name, other.own.get(name))
                mine.saved[name] = agreed(name, *olds)
        for name in self.own.keys() | other.own.keys():
            if meaning := agreed(name, self.own.get(name), other.own.get(name)):
                self.own[name] = meaning
        for name in self.packages.keys() | other.packages.keys():
            self.packages[name] = self.packages.get(name) and other.packages.get(name) or None
        self.has_unread_packages |= other.has_unread_packages


def undecided(test: str) -> str:
    return f"a test ({test}) that cannot be decided"
