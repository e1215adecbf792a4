"""A macro: how it takes its arguments, and what a call of it is replaced by."""

from dataclasses import dataclass
from typing import Literal

from ltsym.syntax.latex_in.tokens import MAX_OPTION, Stream, Token, Unreadable, placed, text_of

TRUE, FALSE, NO_VALUE = "\\BooleanTrue", "\\BooleanFalse", "\\NoValue"
MAX_DELIMITED = 50_000  # tokens in an argument that a mark ends
Texts = tuple[str, ...]


@dataclass(frozen=True)
class Parameter:
    """`marks` end a "delimited" argument, enclose an "optional" one, and start a "script" or make up a "flag"."""

    kind: Literal["required", "delimited", "optional", "script", "flag"] = "required"
    marks: Texts = ()
    default: Texts = (NO_VALUE,)
    nests: bool = False  # an inner pair of its marks does not end it

    def read(self, stream: Stream, at: Token) -> list[Token]:
        if self.kind == "required":
            return stream.argument()
        if self.kind == "delimited":
            return _delimited(stream, self.marks)
        if self.kind == "flag":
            return [at._replace(text=TRUE if stream.take(self.marks[0]) else FALSE)]
        if self.kind == "script":
            given = stream.argument() if stream.take(self.marks[0]) else None
        elif self.marks[0] == "{":
            given = stream.until("}") if stream.take("{") else None
        else:
            given = _nested(stream, *self.marks) if self.nests else stream.option(*self.marks)
        return [at._replace(text=text) for text in self.default] if given is None else given


REQUIRED, STAR = Parameter(), Parameter("flag", ("*",))


def optional(default: Texts = ()) -> Parameter:
    return Parameter("optional", ("[", "]"), default)


@dataclass(frozen=True)
class Macro:
    body: Texts = ()
    parameters: tuple[Parameter, ...] = ()
    opening: Texts = ()  # that must follow its name
    is_long: bool = False  # which only \ifx tells apart
    is_robust: bool = False  # \edef leaves it alone

    def call(self, stream: Stream, at: Token) -> list[Token]:
        return self.filled(self.arguments(stream, at), at)

    def arguments(self, stream: Stream, at: Token) -> list[list[Token]]:
        for text in self.opening:
            if stream.ahead() != text:
                raise Unreadable(f"{text} is missing")
            stream.pop()
        return [parameter.read(stream, at) for parameter in self.parameters]

    def filled(self, arguments: list[list[Token]], at: Token) -> list[Token]:
        """The body has the place of the call, and the arguments keep their own."""
        tokens: list[Token] = []
        body = iter(self.body)
        for text in body:
            following = next(body, "#") if text == "#" else text
            if text == "#" and following in "123456789"[: len(arguments)]:
                tokens += arguments[int(following) - 1]
            else:
                tokens.append(Token(following, at.offset, at.source))
        return tokens


def macro(body: str, *parameters: Parameter) -> Macro:
    return Macro(texts(placed(body, Token(""))), parameters)


def texts(tokens: list[Token]) -> Texts:
    return tuple(token.text for token in tokens if token.text[0] != "%")


def paired(left: str, right: str, body: str = "#3", count: int = 1, around: tuple[str, str] = ("", "")) -> Macro:
    """Brackets that take a star and a size, and then `count` arguments."""
    latex = f"{around[0]} \\left{left or '.'} {body}\\right{right or '.'} {around[1]}"
    return macro(latex, STAR, optional(), *[REQUIRED] * count)


def counted_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """The [2][default] of \\newcommand."""
    count = text_of(stream.option() or []).strip() or "0"
    if count not in list("0123456789"):
        raise Unreadable(f"a macro cannot have {count} arguments")
    default = stream.option()
    return (REQUIRED,) * int(count) if default is None else (optional(texts(default)), *[REQUIRED] * (int(count) - 1))


def primitive_parameters(stream: Stream) -> tuple[Texts, tuple[Parameter, ...]]:
    """The parameter text of \\def: what must follow the name, then the parameters."""
    parts: list[list[str]] = [[]]
    for _ in range(MAX_OPTION):
        if stream.ahead() in ("{", "}", ""):
            break
        if (text := stream.pop().text) == "#" and stream.ahead() == "{":
            parts[-1].append("{")
        elif text == "#" and stream:
            stream.pop()
            parts.append([])
        elif text[0] != "%":
            parts[-1].append(text)
    return tuple(parts[0]), tuple(Parameter("delimited", tuple(marks)) if marks else REQUIRED for marks in parts[1:])


def signed_parameters(signature: list[Token], ending: Texts = ()) -> tuple[Parameter, ...] | None:
    """Those of \\NewDocumentCommand; None if one is of an unknown kind. `ending` closes an environment's body."""
    stream, parameters = Stream(signature), list[Parameter]()
    while stream:
        match letter := stream.pop().text:
            case "m":
                parameters.append(REQUIRED)
            case "s" | "t":
                parameters.append(STAR if letter == "s" else Parameter("flag", texts(stream.argument())[:1] or ("*",)))
            case "o" | "O" | "g" | "G" | "d" | "D" | "r" | "R":
                marks = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower()) or (stream.name(), stream.name())
                default = texts(stream.argument()) if letter.isupper() else (NO_VALUE,)
                parameters.append(Parameter("optional", marks, default, nests=True))
            case "e":
                parameters += [Parameter("script", (mark,)) for mark in texts(stream.argument()) if mark != " "]
            case "u" | "l" | "b":
                until = texts(stream.argument()) if letter == "u" else ("{",) if letter == "l" else ending
                parameters.append(Parameter("delimited", until))
            case other if other[0] not in " +!%":
                return None
    return tuple(parameters)


def _delimited(stream: Stream, marks: Texts) -> list[Token]:
    taken: list[Token] = []
    depth, groups = 0, 0
    while stream and depth >= 0 and len(taken) < MAX_DELIMITED:
        if depth == 0 and all(stream.ahead(k) == text for k, text in enumerate(marks)):
            for _ in range(len(marks) - (marks[-1:] == ("{",))):
                stream.pop()
            return taken[1:-1] if groups == 1 and taken[0].text == "{" and taken[-1].text == "}" else taken
        taken.append(token := stream.pop())
        groups += token.text == "{" and depth == 0
        depth += (token.text == "{") - (token.text == "}")
    stream.push(taken)
    raise Unreadable(f"{''.join(marks)} is missing")


def _nested(stream: Stream, opening: str, closing: str) -> list[Token] | None:
    if (inside := stream.option(opening, closing)) is None:
        return None
    while opening != closing and (held := texts(inside)).count(opening) > held.count(closing):
        if (more := stream.until(closing, within=MAX_OPTION)) is None:
            break
        inside += [inside[-1]._replace(text=closing), *more]
    return inside
