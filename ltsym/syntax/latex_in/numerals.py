"""Digits, points and commas. A comma may group thousands, start decimals or separate a list."""

import re

# A comma in braces belongs to a number. One with a space after it never does, and is not part of a run.
BRACED, TIGHT = "{,}", "{}{,}"

_PLAIN = re.compile(r"\d*\.\d+|\d+")
_RUN = re.compile(r"\d*\.?\d+(?:[.,;]\d+)*")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?P<groups>(?P<comma>[,;])\d{3}(?:(?P=comma)\d{3})*)(?P<decimals>\.\d+)?")


def first_number(signs: list[str], *, in_list: bool) -> tuple[int, str | None]:
    """How many of the signs make the first number, and its digits; None if it has no one value."""
    text = "".join({BRACED: ";", TIGHT: ","}.get(sign, sign) for sign in signs)
    if not (found := _RUN.match(text)):
        return 1, signs[0]
    run, length = found[0], found.end()
    if _PLAIN.fullmatch(run):
        return length, run
    if grouped := _THOUSANDS.fullmatch(run):
        is_long = len(grouped["groups"]) > 4 or bool(grouped["decimals"])
        has_zero = grouped["comma"] + "0" in run  # 100,200,300 may be a list
        if grouped["groups"][1:] == "000" or is_long and (grouped["comma"] == ";" or has_zero):
            return length, re.sub("[,;]", "", run)
        if grouped["comma"] == ";":
            return length, None
    if re.fullmatch(r"\d+;\d+", run):
        return length, run.replace(";", ".")
    items = run.split(",")
    is_listed = (
        in_list
        or not grouped
        and (len(items) > 2 or all("." in item for item in items[1:]) or text[length : length + 1] == ",")
    )
    if is_listed and all(_PLAIN.fullmatch(item) and not re.match(r"0\d", item) for item in items):
        return len(items[0]), items[0]
    return length, None


def doubt_about(typed: str) -> str:
    if "," not in typed:
        return f"{typed} has more than one decimal point; write numbers as 1000000 or 0.5"
    return (
        f"the comma in {typed} could group thousands, start decimals or separate two numbers; "
        "write 1000, 0.5 or a space after it"
    )
