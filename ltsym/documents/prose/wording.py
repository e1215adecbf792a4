"""The English around a display, by what its words can do to a symbol.

No list here refutes a step. Words either let a hypothesis be taken, or raise a doubt that holds a refutation back.
"""

import re
from functools import lru_cache
from itertools import pairwise

from ltsym.documents.reading.outline import CLOSE, OPEN, UNREAD
from ltsym.elaborate.conventions import UNKNOWN, Conventions, Matter
from ltsym.syntax.latex_in.atoms import letter
from ltsym.syntax.latex_in.pieces import pieces_of, walk
from ltsym.syntax.latex_in.tokens import Unreadable

MAX_SENTENCE = 6_000  # characters, with its displays
DISPLAYED = "▹"  # starts mathematics that was displayed
ISLAND = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")
_END = re.compile(
    rf"{OPEN}[^{CLOSE}]*{CLOSE}|\b(?:i\.i\.d|i\.e|e\.g|a\.s|w\.h\.p|w\.p|w\.r\.t|s\.t|r\.v|cf|eqn?|thm|resp|vs)\.?"
    r"|([.?!](?=\s|$)|[。！？])",
    re.IGNORECASE,
)


def _any_of(listed: str) -> re.Pattern[str]:
    """Any of these patterns as whole words; `_` is a space and `*` any ending."""
    choices = "|".join(listed.split()).replace("_", " ").replace("*", r"\w*")
    return re.compile(rf"\b(?:{choices})(?![\w-])", re.IGNORECASE)


# What the relations that follow in a sentence are.
ASSUMED = _any_of(
    "let letting suppose supposing assum* fix fixing take taking choos* choice pick* set setting defin* write writing "
    "put putting denot* recall* given since because where here plug* substitut* using uses? used know saw fact "
    "so_that such_that satisf* consider run(?=_§)"
)
SUPPOSING = _any_of("suppos* assum* since because if when")  # followed by words alone, it hides a hypothesis
CONDITIONAL = _any_of(
    "^at(?=_§|_$) if when whenever for(?!_some) provided (?<!this_)case once as_long_as as_soon_as "
    "against_(?:any|every)"
)
CONCLUDED = _any_of("then thus hence therefore impl(?:y|ies) gives? yields? get obtain follows")
DERIVED = _any_of(
    "then thus hence therefore so impl* gives? giving yields? get obtain follows? have also hand by since because "
    "using rewrit* written equivalent* becomes? substitut* plug* combin* expand* simplif* rearrang* recall* note"
)
DENIED = _any_of(
    r"not nothing never no nor neither cannot \w+n't fails? violat* false(?!_(?:pos|neg|disc|alarm)) "
    "might may could would"
)
WISHED = _any_of(
    "unless whether wants? wish show prove claim needs? otherwise without(?!_loss) instead suffices proof_that "
    "goal aim hope except equality(?=(?:_holds|_is_attained)?_(?:when|if|for|at|only)) conjecture ^(?:show|prov)ing "
    "to_be_(?:shown|prove[dn]|established|verified|checked) (?:will|shall)(?:_soon|_later)?_see "
    "(?:will|shall|going_to|let_us|let's|remains_to|we_(?:now|next|first))(?:_now|_next|_first)?"
    "_(?:establish|argue|verify|check|demonstrate)"
)
UNCERTAIN = _any_of(
    r"(?<=\d_)or (?<=\d,_)or or(?=_§) either example e\.g\.? perhaps ideally rarely exercise(?=:) "
    r"^(?:sometimes|typically|often|usually|on_average|in_expectation|in_the_(?:limit|best_case))(?=,?_§) "
    r"^(?:is|are|does|do|can)(?=.*\?$) (?:(?<=\d_)|(?<=tive_))(?:on_average|in_expectation) "
    r"(?:eventually|infinitely_often|from_some_\w+_on|asymptotically|of_the_time)(?=,?_§\d+[.,;]?(?:$|_is))"
)
REPORTED = _any_of("tempting mistake naive* believ* conjectur* suggests? (?:earlier|previous|prior)_(?:work|analys*)")
LIKELY = _any_of(r"with_(?:high_)?probability w\.h?\.?p\.? (?:on|under|outside)(?:_\w+){1,2}_event")
BACKWARD = _any_of("here where (?:step|line|(?:in)?equality|bound)s?_(?:above_)?(?:holds?|follows?|uses?|is) we_used")

# A display in such a sentence is not asserted.
SUPPOSED = _any_of(
    "contradict* absurd* contrary impossible false(?!_(?:pos|neg|disc|alarm)) wrong(?:ly)? incorrect(?:ly)? "
    "(?:the|common|a|classic)_(?:mistake|error|bug)(?=_in(?!_(?:round|step|trial|§))|_below|_is_to|:|\\.) "
    "erroneous* flaw* fallac* naive* tempt* "
    "infeasible inconsistent no_solutions? disprove which_of_the_following might_hope this_fails "
    "bogus refut* fails_at pretend* student* counterexample* "
    r"(?:not|\w+n't)_(?:true|hold|valid|right|correct|the_case|have|write|conclude) (?<!to_)(?<!on_)whether"
)
REQUIRED = _any_of(
    "solv* solutions? roots?_of equat(?:e|ing|ion) requir* needs? wants? provided iff only_if unless whenever when "
    "for_which such_that so_that satisf* ensur* suffic* enough conditions?(?!_number) constraints? balanc* must if "
    "sett?(?:ing)?(?:_\\w+){1,4}_equal intersect(?:s|ing)? cross(?:es)?_at boundary equal_at "
    "(?<!by_)(?<!under_)(?<!from_)assum* suppose"
)
APPROXIMATE = _any_of(
    "approximat* rough* heuristic* asymptotic(?!_(?:co)?variance)(?:s|ally)? "
    "up_to_(?:a_)?(?:const|log|lower|first|second)* ignor* neglect* "
    "to_(?:first|second|leading)_order (?:lower|higher)[_-]order (?:replac|renam|redefin|reparam)* "
    "absorbing for_(?:very_)?large(?=_§[,:]) "
    "dominant_terms? leading_terms? abus* lineari[sz]ing rescaling(?=_§) semiring finite_field integer_division "
    "in_(?:binary|octal|hexadecimal|base_\\w+)(?=[,:]) "
    "modulo mod characteristic informal* in_(?:distribution|law) distributionally"
)
COUNTERFACTUAL = _any_of("would were")
# The first is said only of the letters that usually name constants; the second frees whichever letter it names.
GENERIC = _any_of(
    r"(?:universal|absolute|numerical|generic|unspecified)(?:_\w+)?_(?:const|quantit|factor|number)* absorb*"
)
CHANGING = _any_of(
    r"(?P<unit>line|place|step|display|formula|occurrence|appearance|instance)_to_(?:(?P=unit)|the_next|another) "
    r"(?:each|every|different|between)_(?:occurrence|appearance)s? "
    r"(?:not|never)(?:_\w+){0,2}_the_same values?_(?:may|can|might|will)_(?:change|vary|differ)"
)

# Words that can fix a symbol's value or tie it to another's, and so make an equality hold that fails for free symbols.
NOT_NUMBERS = _any_of(
    "matri(?:x|ces) operators? projections? projectors? tensors? commut* permutations? complex imaginary hessians? "
    "transition_kernels? jacobians? semi-?definite quaternions?"
)
_SPECIAL = (
    "signs? rademacher bernoulli binary boolean indicators? labels? unit "
    "(?:normal|standard)i[sz]* whiten* orthonormal idempotent"
)
PINNING = _any_of(
    f"{_SPECIAL} half optimi[sz]* optimal optimum minimi[sz]* maximi[sz]* tun(?:e|ed|ing) best suitabl* appropriate* "
    "stationary fixed[_-]point solv* root_of attain* loss_of_generality w\\.?l\\.?o\\.?g "
    r"(?:is|are|be|to|of|at|by|equals?|mean|norm|length|variance)[_-](?:zero|one|unity|two|three|four|ten|\d+)"
    r"(?=[,.;)]|$|_(?:and|or|so|we|for|in|by|when|then|gives|yields)\b)"
)
# Words and formulas after which x² may be x, or 1.
TWO_VALUED = re.compile(
    _any_of(f"{_SPECIAL} project* sphere zero-one coins?").pattern
    + r"|\\pm|\\\{ ?(?:0|[-+]1) ?, ?[-+]?1"
    + rf"|= ?1[.,]? ?{CLOSE}",
    re.IGNORECASE,
)
# Words that may give a defined symbol a new value.
REVISING = _any_of(
    "now instead doubl* halv* twice tripl* quadrupl* rescal* "
    "(?:scal|chang|increas|decreas|shrink|enlarg)(?:e|ing)?(?=_(?:the|our|it|this)\\b)"
)
# Words that end an assumption.
WITHDRAWN = _any_of(
    "drop* without(?!_loss) absence no_longer relax* remov* weaken* instead fails? lack* violat* beyond "
    "non-?(?:convex|smooth|lipschitz|stationary)* (?:the|more)_general in_general"
)
# Words after which a definition proves to have been one piece of several.
ELSEWHERE = _any_of(
    "otherwise else elsewhere afterwards thereafter remaining the_rest(?!_of) beyond followed_by "
    "others other_(?:entr|coordinate|component|arm|round|ind|point|value|weight|action|expert|estimate|step)*"
)
# Words after which an equation for a_i may be meant for some i only.
SOME_OF_THEM = re.compile(
    r"\b(?:for|on|at) (?!all|every|each|any|least|most|convenience|simplicity|brevity|short|the other hand)[a-z]"
    r"|\b(?:initial|first|pick)"
)
# A clause that begins so speaks of some indices only.
SOME_MEMBERS = re.compile(
    r"(?:^|, |\b(?:that|and|since) )(?:(?:for|on|at) )?(?:(?:the|all|every|each|any) )*"
    r"(?!(?:for|on|at|in|the|all|every|each|any|data|training|sample|input|these|two|fixed|such|over|of)\b)[a-z-]+ "
    r"(?:points?|examples?|arms?|experts?|workers?|iterations|rounds|entries|features?|coordinates|states|constraints)\b"
    r"|\bsupport vectors|\ball but\b|^(?:off|outside|between) "
)
_CASE = re.compile(
    rf"\b(?:[Ff]or(?= ?{OPEN}[^{CLOSE}]*(?:[<>]|\\[lg]e))|[Ii]f|[Ww]hen) ?"
    rf"{OPEN}((\\?[A-Za-z]+?) ?(?:[<>=]|\\(?:[lgn]e|in\b|notin))[^{CLOSE}]*){CLOSE}"
)
# Words that pin vectors and random variables only.
SHAPING = _any_of(
    "symmetric orthogonal uncorrelated parallel aligned gaussians? normal uniform* distribut* simplex "
    "deterministic unbiased martingale* copy copies ghost i\\.?i\\.?d\\.? exchangeable"
)
CENTRING = _any_of("cent(?:e?red) zero[_-]mean mean[_-](?:zero|0)")
# Words that can confine a symbol to a region, and so make an inequality hold.
CONFINING = _any_of(
    "than exceed* at_(?:most|least) small* large* big* tiny huge sufficient* enough between below above beyond within "
    "dominat* positive negative non-?(?:negative|zero) regime range eventually even odd multiple divi* "
    r"power_of monoton* (?:non-?)?(?:in|de)creasing sorted convex* concav* lipschitz smooth* "
    "event probability_(?:at|of_at|§) high_probability ref "
    "w\\.h?\\.?p\\.? assumptions? hypothes[ie]s conditions? choice chosen previous earlier induct* "
    "fraction proportion as_in"
)
DEFINING = _any_of("defin* denot* writ* let letting call* where set setting put choos* take taking updat*")
# These name the symbol that an equation after them defines, whatever its sentence goes on to say of it.
APPOSED = re.compile(r"\bthe (?:[a-z-]+ )?(?:sum|average|function|(?:random )?variable|quantity|update(?: rule)?) $")
EVERYWHERE = _any_of("always surely outside in_general every_outcome")
NUMBERS = r"(?:real|positive|non-?negative|negative|natural|integers?|numbers?|reals)"
# Words that say nothing of what a symbol stands for.
BARE = re.compile(
    rf"(?:(?:§\d+|{NUMBERS}|let|suppose|assume|fix|set|define|choosing|that|if|then|and|with|such|where|whenever"
    r"|for|all|every|each|any|be|is|are|an?|the|it|we|one|has|have|holds?|gives|will|use|fact|following|inequality"
    r"|identity|recall|note|given|provided|when|as|long|soon|satisf\w+|follows|get|obtain|know|observe"
    r"|always|true|valid|arbitrary|estimate|bound|elementary|standard|simple|useful|need|shall|this|also|of|in"
    r"|strictly|both|two)\b|[ ,.:;])*"
)
_IID = r"\s*\{(?:\\[a-z]+\s*|[{\s])*i\.? ?i\.? ?d[.\s]*\}+\s*"
IID_SIGN = re.compile(rf"\\(?:overset|stackrel|underset){_IID}(?:\{{\s*\\sim\s*\}}|\\sim\b)|\\sim\s*[_^]{_IID}", re.I)
OTHER_SCRIPT = re.compile(r"[^\x00-\u03ff\W]")
# These end a sentence that runs into a display, and speak of the display itself.
BOUND_TO_COME = re.compile(
    r"(?:at (?:most|least)|no (?:small|larg|bigg|great)er than|(?:less|more) than|(?:above|below) by):? ?$"
)
# These say what kind of thing a symbol is, which holds long after their paragraph.
KINDS = re.compile(
    "|".join(p.pattern for p in (NOT_NUMBERS, GENERIC, CHANGING, _any_of(f"{_SPECIAL} throughout henceforth always")))
    + r"|\\pm|\\\{ ?(?:0|-1) ?, ?\+?1|\\times|\\succ",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    """The whole sentences, then what is left unfinished, which may be nothing."""
    text = re.sub(rf"(?<![.\\])\. ?{CLOSE}", f"{CLOSE}.", text)
    ends = [0, *(found.end() for found in _END.finditer(text) if found[1]), len(text)]
    return [text[start:end].strip() if end - start < MAX_SENTENCE else UNREAD for start, end in pairwise(ends)]


@lru_cache(maxsize=4096)
def letters_in(latex: str) -> tuple[str, ...]:
    """The names of the letters, without their primes and stars."""
    try:
        pieces = list(walk(pieces_of(latex.removeprefix(DISPLAYED))))
    except Unreadable:
        return ()
    inner = {id(held) for piece in pieces if letter(piece) and piece.parts for held in walk(piece.inside)}
    return tuple(dict.fromkeys(letter(piece) for piece in pieces if letter(piece) and id(piece) not in inner))


def is_in_pieces(before: str, sentence: str) -> bool:
    """Whether a definition in the sentence, or in the one before it, is one piece of several."""
    cases = set(_CASE.findall(f"{before} {sentence}"))
    is_split = len({letter for _, letter in cases}) < len(cases)
    return is_split or bool(ELSEWHERE.search(ISLAND.sub("§", sentence)))


def with_ln_apart(latex: str) -> str:
    """ln as the logarithm to base e, for where a bare log has another base."""
    return re.sub(r"\\ln(?![A-Za-z])|\\(?:mathrm|operatorname|text)\{ln\}|\bln(?=\()", r"\\log_{e}", latex)


def respelt(latex: str, conventions: Conventions) -> str:
    """With the logarithms that have names of their own given their bases."""
    if base := conventions.meaning(Matter.LOG, "lg"):
        base = "\\mathrm{base}" if base == UNKNOWN else base
        latex = re.sub(r"\\lg(?![A-Za-z])", lambda _: f"\\log_{{{base}}}", latex)
    return with_ln_apart(latex) if conventions.meaning(Matter.LOG, "log") else latex


def blanked(text: str) -> str:
    """In lower case, with a § for each piece of mathematics."""
    return ISLAND.sub("§", text).lower()


def plain_letter(name: str) -> str:
    """A symbol's name as `letters_in` gives it."""
    return re.sub(r"'|_(?:star|dagger|plus|minus|any)", "", name)
