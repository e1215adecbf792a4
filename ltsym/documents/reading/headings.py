"""Theorems and proofs that are set by a word in bold, or a heading, as if they were environments."""

import re
from collections.abc import Iterator, Sequence

from ltsym.documents.reading.outline import Block

_ENDING = r"(?: (?P<number>\d+(?:\.\d+)*))?(?=\s*(?:[.:(]|$))"
_HEADING = re.compile(
    rf"(?P<name>Theorem|Lemma|Proposition|Corollary|Claim|Definition|Example|Remark|Exercise|[Pp]roof){_ENDING}"
)
_STATEMENTS = ("theorem", "lemma", "proposition", "corollary", "claim")
_ENDS = re.compile(r"(?:\\(?:black)?square|\\Box|\\qed\w*|[□∎■]|Q\.?E\.?D)\W*$")
_GOES_ON = re.compile(r"[^A-Z]|(?:Moreover|Further|In (?:particular|addition)|Also|Here|If|When|Then|For|Consequently)")


def with_environments(blocks: Sequence[Block]) -> Iterator[Block]:
    """Such a one lasts until the next heading, a □, or the paragraph after its claim. "Proof" starts no section."""
    current, depth, is_over = "", 0, False
    for block, following in zip(blocks, [*blocks[1:], Block("")], strict=False):
        heading = _HEADING.match(block.text) if block.kind == "prose" and not depth else None
        if current and (heading or block.kind == "section" or is_over):
            yield Block("end", current)
            current = ""
        if heading and (name := heading["name"].lower()) != "definition":
            current = name
            yield Block("begin", name, labels=(f"{name} {heading['number']}",))
        if block.text != "document":
            depth = max(0, depth + (block.kind == "begin") - (block.kind == "end"))
        is_a_paragraph = block.kind == following.kind == "prose" and not depth
        has_claimed = current in _STATEMENTS and ". Then " in block.text and not _GOES_ON.match(following.text)
        is_over = is_a_paragraph and bool(has_claimed or _ENDS.search(block.text))
        coming = _HEADING.match(following.text) if following.kind == "prose" else None
        if not (block.kind == "section" and coming and coming["name"].lower() == "proof"):
            yield block
