"""The style of the document that a result is set in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

KINDS = ("theorem", "lemma", "corollary", "proposition", "definition", "remark", "example")
# As Quarto's labels start.
PREFIXES = dict(zip(KINDS, ("thm", "lem", "cor", "prp", "def", "rem", "exm"), strict=True)) | {"exercise": "exr"}
# Lines, in ems, that a result is set for: TeX takes the widest that fits. An article, a slide, a column, half a slide.
ROOMS = (32, 27, 22, 18, 13)


@dataclass(frozen=True)
class House:
    notation: Mapping[str, str] = field(default_factory=dict)  # `ltsym.toml` overrides it
    environments: Mapping[str, str] = field(default_factory=dict)  # the author's, by the kind that each one sets
    room: float | None = None  # ems in a line
    has_divisions: bool = False  # its theorems are Quarto's blocks

    def kind(self, wanted: str) -> str:
        """A result that names no kind of its own accord takes the nearest that the author has."""
        nearest = ("proposition", "lemma", "theorem") if wanted in KINDS[:4] else ()
        return next((kind for kind in (wanted, *nearest) if kind in self.environments), wanted)
