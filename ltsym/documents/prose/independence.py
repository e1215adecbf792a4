"""What a sentence says is independent. A function gives whether it took all that its words say."""

import re

from ltsym.documents.prose.draws import SIGNS, Family, law_in
from ltsym.documents.prose.islands import Island
from ltsym.documents.prose.said import Said
from ltsym.documents.prose.sentence import IS, LISTED, MARK, PLAIN_END, SOME, Sentence
from ltsym.syntax.latex_in.atoms import arguments, atom, head, kind
from ltsym.terms.tree import lift, var

_IID = r"i\.?i\.?d\.?|independent(?:ly)?(?:,| and)? identically distributed"
_FAIR = (
    r"(?:rademacher(?: signs| (?:random )?variables)?|(?:fair|uniform(?:ly)?(?: random)?) signs|signs, each uniform)"
)
FAMILIES = [
    re.compile(rf"{LISTED}(?:{IS})? {SOME}(?:drawn |sampled )?(?P<how>{_IID}|independent(?! of))(?P<fair> {_FAIR})?"),
    re.compile(
        rf"\b(?P<how>{_IID}|independent)(?P<fair> {_FAIR})?(?: (?!of|for|where|with|and)[a-z-]+){{0,3}} {LISTED}"
    ),
]
_CONDITIONALLY = re.compile(r"pairwise|conditional|given|wise|but correlated|independent across")
_OF_THE_REST = re.compile(r"independent(?:ly)? (?:of|from)|mutually|jointly|\bcop(?:y|ies)\b|\bghost\b|\bfresh\b")
_SOURCE = re.compile(rf"(?: [a-z]+){{0,3}} (?:from|according to|on) (?P<law>{MARK})")
COPIES = [
    re.compile(rf"{MARK}{IS} an (?:independent|{_IID}) copy of {MARK}(?:{PLAIN_END}|,$)"),
    re.compile(rf"\ban (?:independent|{_IID}) copy {MARK} of {MARK}(?:{PLAIN_END}|,$)"),
]


def family(sentence: Sentence, said: Said, free: set[str], found: re.Match[str]) -> bool:
    parts = sentence.listed(found["list"])
    is_defined = re.match(r",? (?:if|iff|when)\b", sentence.words[found.end() :])
    if _CONDITIONALLY.search(sentence.words) or is_defined or not all(part.subjects for part in parts):
        return False
    source = _SOURCE.match(sentence.words, found.end())
    xs = [(x, part.count) for part in parts for x in part.subjects if found["fair"] is None or part is parts[-1]]
    if len(xs) > 1 and [x for x, _ in xs] == [atom(head(xs[0][0]), [lift(k + 1)]) for k in range(len(xs))]:
        xs = [(xs[0][0], lift(len(xs)))]  # X_1 and X_2
    is_single = len(xs) > 1 and all(count is None and not arguments(x) for x, count in xs)
    if not is_single and (
        len(xs) > 1 or not arguments(xs[0][0]) or xs[0][1] is None and arguments(xs[0][0])[0].op != "var"
    ):
        return False
    if (
        not found["fair"]
        and not _OF_THE_REST.search(sentence.words)
        or is_single
        and not re.search(r"independent(?:ly)? (?:of|from)", sentence.words)
    ):
        _set_apart(said, free, {kind(x) for x, _ in xs})
    for x, count in xs:
        law = sentence.at(source["law"]).latex if source else parts[0].law or kind(xs[0][0])
        shared = SIGNS if found["fair"] else None if found["how"] == "independent" else law_in(law)
        said.draws.families[kind(x)] = Family(None if is_single else count or var("n"), shared)
        said.draws.random.add(kind(x))
    if source:
        sentence.understood.append(source.span())
    return True


def _set_apart(said: Said, free: set[str], new: set[str]) -> None:
    """Those that were said to be independent among themselves may depend on these. Fair signs do not."""
    families = said.draws.families
    if new & free and not new <= families.keys():
        for name in [name for name in families.keys() - new if families[name].law is not SIGNS]:
            del families[name]


def copy(sentence: Sentence, said: Said, found: re.Match[str]) -> bool:
    pair = [x for part in sentence.listed(found[0]) for x in part.subjects if not part.signs]
    families = said.draws.families
    is_plain = len(pair) == 2 and not any(x.args for x in pair) and not _CONDITIONALLY.search(sentence.words)
    if is_plain and not families.keys() - set(map(kind, pair)):
        families |= dict.fromkeys(map(kind, pair), Family(None, law_in(kind(pair[-1]))))
        said.draws.random |= set(map(kind, pair))
    return False


def sample(sentence: Sentence, said: Said, part: Island) -> None:
    """S = (Z_1, ..., Z_n), in a sentence that says that these are i.i.d. A second sample must be independent."""
    found = re.search(rf"\b(?:{_IID})(?:(?: [a-z]+){{0,2}} (?:from|of) (?P<law>{MARK}))?", sentence.words)
    is_alone = sum(other.shape == "sample" for other in sentence.islands) == 1 and not said.draws.families
    if found and (is_alone or " are independent" in sentence.words) and sentence.stance(found.start()) != "withheld":
        said.draws.families[part.law] = Family(
            part.count, law_in(sentence.at(found["law"]).latex if found["law"] else part.law.rstrip("'"))
        )
        said.draws.random.add(part.law)
        sentence.understood.append(found.span())
