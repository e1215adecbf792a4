"""The commands that define others."""

import re
from collections.abc import Callable
from dataclasses import replace

from ltsym.documents.reading.macros import (
    Macro,
    Parameter,
    Texts,
    counted_parameters,
    macro,
    paired,
    primitive_parameters,
    signed_parameters,
    texts,
)
from ltsym.documents.reading.meanings import UNDEFINED, Meaning, Standard, Unknown
from ltsym.documents.reading.mouth import Mouth, unexpanded
from ltsym.documents.reading.predicates import is_missing, known_meaning
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.tokens import Stream

Definitions = dict[str, Meaning]
Definer = Callable[[Mouth, Stream, str], Definitions]  # the last is its own name
HIDING = Standard("\\comment")  # the meaning of an environment whose body is not typeset as text


def is_provided(mouth: Mouth, command: str, name: str) -> bool:
    """Whether \\providecommand and its kin leave a name as it is."""
    is_unknown = isinstance(mouth.meanings.of(name), Unknown)
    return command[1:].lower().startswith("provide") and (is_unknown or is_missing(mouth, name) is False)


def _name(stream: Stream) -> str:
    stream.take("*")
    return stream.name() or "\\relax"


def _newcommand(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    is_long = not stream.take("*")
    name, parameters = _name(stream), counted_parameters(stream)
    is_robust = "obust" in command or any(parameter.kind == "optional" for parameter in parameters)
    return {name: Macro(texts(stream.argument()), parameters, is_long=is_long, is_robust=is_robust)}


def _def(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name = unexpanded(stream).text
    opening, parameters = primitive_parameters(stream)
    is_expanded = command[-4:] in ("edef", "xdef")
    body = texts(mouth.fully(stream.argument()) if is_expanded else stream.argument())
    if is_expanded and name in body and not isinstance(mouth.meanings.of(name), Macro):
        return {name: Unknown(f"{name} is built from its earlier meaning, which is not known")}
    return {name: Macro(body, parameters, opening)}


def _copied(mouth: Mouth, old: str) -> Meaning:
    """A name that nothing is known to define is still copied: it is most likely a symbol of some package."""
    is_undefined = known_meaning(mouth, old) == UNDEFINED and old not in mouth.meanings.usual
    return (
        UNDEFINED
        if is_undefined and not re.fullmatch(r"\\(?:end)?(?:comment|verbatim)", old)
        else mouth.meanings.of(old)
    )


def _let(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name = unexpanded(stream).text
    stream.take("=")
    if stream.ahead() == " ":
        stream.pop()
    return {name: _copied(mouth, unexpanded(stream).text)}


def _futurelet(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    return {unexpanded(stream).text: _copied(mouth, stream.ahead(1) or "\\relax")}


def _newif(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name = _name(stream)
    setters = {f"\\{name[3:]}{value}": Macro(("\\let", name, f"\\if{value}")) for value in ("true", "false")}
    return {name: Standard("\\iffalse"), **setters}


def _operator(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    return {_name(stream): replace(macro(f"\\operatorname{{{stream.name()}}}"), is_robust=True)}


def _paired(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name = _name(stream)
    if not command.endswith(("X", "XPP")):
        return {name: replace(paired(stream.name(), stream.name()), is_robust=True)}
    count = len(counted_parameters(stream))
    parts = [stream.name().replace("\\delimsize", "") for _ in range(5 if command.endswith("PP") else 3)]
    parts = [re.sub("#([1-7])", lambda found: f"#{int(found[1]) + 2}", part) for part in parts]  # after star and size
    before, left, right, after, body = parts if len(parts) == 5 else ("", *parts[:2], "", parts[2])
    return {name: replace(paired(left, right, body, count, (before, after)), is_robust=True)}


def _document_command(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name, parameters, body = _name(stream), signed_parameters(stream.argument()), texts(stream.argument())
    if parameters is None:
        return {name: Unknown(f"{name} takes an argument of a kind that is not read")}
    return {name: Macro(body, parameters, is_robust="Expandable" not in command)}


def _environment(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    """As in LaTeX, the environment `name` is the pair \\name and \\endname."""
    stream.take("*")
    name = mouth.name(stream)
    ending = ("\\end", "{", *name, "}")
    is_signed = "Document" in command
    parameters = signed_parameters(stream.argument(), ending) if is_signed else counted_parameters(stream)
    opening = texts(stream.argument())
    closing: Texts = () if command.endswith("Environ") else texts(stream.argument())
    if parameters is None:
        return {}
    if command.endswith("Environ"):
        parameters += (Parameter("delimited", ending),)
        opening = tuple(t for text in opening for t in (("#", str(len(parameters))) if text == "\\BODY" else (text,)))
    if takes_body(Macro((), parameters)):
        opening, closing = (*opening, *closing), ()
    return {f"\\{name}": Macro(opening, parameters), f"\\end{name}": Macro(closing)}


def takes_body(environment: Macro) -> bool:
    return any(parameter.marks[:1] == ("\\end",) for parameter in environment.parameters)


def _theorem(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name = _name(stream)
    return {each: Standard(each) for each in (f"\\{name}", f"\\end{name}", f"\\c@{name}", f"\\the{name}")}


def _comment(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name = _name(stream)
    if command in ("\\lstnewenvironment", "\\specialcomment"):
        counted_parameters(stream)
        stream.argument()
        stream.argument()
    is_shown = command.startswith(("\\include", "\\special"))
    return {f"\\{name}": Macro() if is_shown else HIDING, f"\\end{name}": Macro()}


def _appended(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    name = _name(stream)
    more = tuple(each for text in texts(stream.argument()) for each in [text] * (1 + (text == "#")))
    old = mouth.meanings.own.get(name, Macro() if mouth.meanings.is_defined(name) is False else None)
    if not isinstance(old, Macro):
        return {}
    return {name: replace(old, body=(*more, *old.body) if "pre" in command else (*old.body, *more))}


def _patched(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    stream.option()
    name = _name(stream)
    for _ in range(4 if command.endswith("patchcmd") else 3):
        stream.argument()
    is_own = isinstance(mouth.meanings.own.get(name), Macro)
    return {name: Unknown(f"{name} is changed by {command}, which is not read")} if is_own else {}


def _register(mouth: Mouth, stream: Stream, command: str) -> Definitions:
    """Only its existence is kept, so a test of its value is undecided."""
    name = _name(stream)
    names = (f"\\c@{name}", f"\\the{name}") if command == "\\newcounter" else (name,)
    return {each: Standard(each) for each in names}


_VERBS = ("New", "Renew", "Declare", "Provide")
DEFINERS: dict[str, Definer] = {
    **dict.fromkeys(tex.commands("newcommand renewcommand providecommand DeclareRobustCommand"), _newcommand),
    **dict.fromkeys(tex.commands("newrobustcmd renewrobustcmd providerobustcmd"), _newcommand),
    **dict.fromkeys(tex.commands("def gdef edef xdef protected@edef protected@xdef"), _def),
    **dict.fromkeys(tex.commands("newenvironment renewenvironment provideenvironment"), _environment),
    **dict.fromkeys(["\\NewEnviron", "\\RenewEnviron", *(f"\\{v}DocumentEnvironment" for v in _VERBS)], _environment),
    **{f"\\{verb}{kind}DocumentCommand": _document_command for verb in _VERBS for kind in ("", "Expandable")},
    **{f"\\DeclarePairedDelimiter{kind}": _paired for kind in ("", "X", "XPP")},
    **dict.fromkeys(
        tex.commands("excludecomment includecomment specialcomment excludeversion includeversion"), _comment
    ),
    **dict.fromkeys(tex.commands("lstnewenvironment DefineVerbatimEnvironment"), _comment),
    **dict.fromkeys(tex.commands("appto gappto preto gpreto g@addto@macro"), _appended),
    **dict.fromkeys(tex.commands("patchcmd xpatchcmd apptocmd pretocmd"), _patched),
    **dict.fromkeys(
        tex.commands("newcounter newlength newcount newdimen newskip newtoks newbox newsavebox"), _register
    ),
    "\\let": _let,
    "\\futurelet": _futurelet,
    "\\newif": _newif,
    "\\newtheorem": _theorem,
    "\\DeclareMathOperator": _operator,
}
GLOBAL = tex.commands("gdef xdef protected@xdef gappto gpreto g@addto@macro newtheorem newcounter")
ONLY_NEW = tex.commands("newcommand newenvironment NewDocumentCommand")  # LaTeX keeps an earlier meaning
