"""Jinja, sandboxed. A user's template folder is searched before the package's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from traceback import extract_tb
from typing import Any

from jinja2 import BaseLoader, ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from jinja2.exceptions import TemplateNotFound, TemplateSyntaxError
from jinja2.loaders import split_template_path
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ltsym.files import read_text
from ltsym.settings import settings
from ltsym.terms.errors import InputError

MAX_BYTES = 1_000_000
_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, and beside it in a checkout.
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"

# LaTeX is full of `{{`, `{%` and `{#`.
_LATEX_DELIMITERS = {"block": ("<%", "%>"), "variable": ("<<", ">>"), "comment": ("<#", "#>")}


@dataclass(frozen=True)
class _Folder(BaseLoader):
    """Reads nothing outside the folder, not even through a link."""

    folder: Path

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        path = self.folder.joinpath(*split_template_path(template))
        if not path.is_file():
            raise TemplateNotFound(template)
        text = self._text(path)
        return text, str(path), lambda: path.is_file() and self._text(path) == text

    def _text(self, path: Path) -> str:
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise InputError(f"{path} leads out of the template folder {self.folder}; copy the file into it")
        return read_text(path, MAX_BYTES)


@lru_cache(maxsize=16)
def _environment(folder: Path | None, latex: bool) -> ImmutableSandboxedEnvironment:
    built_in = FileSystemLoader(BUILT_IN)
    own = [_Folder(folder)] if folder else []
    delimiters: dict[str, Any] = {
        f"{kind}_{end}_string": sign
        for kind, signs in _LATEX_DELIMITERS.items()
        for end, sign in zip(("start", "end"), signs, strict=True)
        if latex
    }
    return ImmutableSandboxedEnvironment(
        loader=ChoiceLoader([*own, built_in, PrefixLoader({"default": built_in})]),
        undefined=StrictUndefined,
        autoescape=lambda name: ".html" in (name or ""),
        trim_blocks=True,
        lstrip_blocks=True,
        **delimiters,
    )


def fill(name: str, folder: Path | None = None, /, **variables: Any) -> str:
    """The template's text with these variables. `folder` is by default the one that `ltsym.toml` names."""
    folder = folder or settings().templates
    try:
        return _environment(folder, name.startswith("latex/")).get_template(name).render(variables)
    except InputError:
        raise
    except TemplateSyntaxError as error:
        raise InputError(f"{error.filename}:{error.lineno}: {error.message}") from None
    except Exception as error:  # a user's template can fail in any way
        for frame in reversed(extract_tb(error.__traceback__)):
            if folder and Path(frame.filename).is_relative_to(folder) and not frame.filename.endswith(".py"):
                cause = f"no template {error} in {folder}" if isinstance(error, TemplateNotFound) else error
                raise InputError(f"{frame.filename}:{frame.lineno}: {cause}") from None
        raise
