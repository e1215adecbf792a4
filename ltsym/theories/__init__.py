"""One folder for each theory. Each layer loads its own part of them all, so that none imports a theory by name."""

from importlib import import_module
from types import ModuleType

THEORIES = ("functions",)


def load(part: str) -> list[ModuleType]:
    """`signature`, `axioms`, `notation`, `models` or `tactics`. Importing a part registers what it holds."""
    return [import_module(f"{__name__}.{theory}.{part}") for theory in THEORIES]
