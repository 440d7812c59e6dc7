"""Words that show what a number or a letter near them stands for.

No list is complete. Where a cue is missing, the readable style changes less.
"""

from collections.abc import Sequence

from earmark.language.english.function_words import DETERMINERS
from earmark.language.tokens import TextToken, opens_sentence, word_before


def inflected(words: str) -> frozenset[str]:
    """The words with every regular ending. Some results are not real words, which is harmless."""
    return frozenset(
        stem + ending
        for word in words.split()
        for stem in (word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i")
        for ending in (("", "s") if stem == word else ()) + ("es", "ed", "ing")
    )


def _nouns(words: str) -> frozenset[str]:
    return frozenset(words.split()) | {word + "s" for word in words.split()}


MONTHS = frozenset(
    "January February March April May June July August September October November December".split()
)
SEASONS = frozenset("spring summer autumn fall winter".split())
DAYS = _nouns(
    "monday tuesday wednesday thursday friday saturday sunday weekday weekend today tonight "
    "tomorrow yesterday morning afternoon evening night daily"
)
OF_SHOPS_AND_SHARES = inflected("open close finish end")
# What happens at a time of day.
EVENTS = OF_SHOPS_AND_SHARES | inflected(
    "meet met call see saw start begin began leave left depart arrive land board come came wake "
    "woke sleep pick talk speak eat ate take took give gave due home ready appointment interview "
    "session class lesson shift show concert match game kickoff party breakfast lunch dinner bed "
    "train bus flight ferry taxi table booking reservation schedule alarm curfew clock "
    "o'clock wait happen"
)
PRICES = inflected(
    "cost price pay paid sell sold buy bought charge fee fare sale spend spent owe bill total "
    "discount refund retail cheap cheaper expensive worth tax tip shipping subscription ticket "
    "deal offer dollar euro pound buck cent stock share trade marked"
)
USUAL_CENTS = (49, 50, 75, 95, 99)
# What is measured in money, and never by weight.
MONEY = inflected(
    "cost price pay paid payment charge fee fare spend spent owe bill refund worth tax rent salary "
    "wage earn earning income revenue turnover profit ebitda cash debt loan dividend budget invest "
    "investment expense expenditure capex fund donate borrow ticket deposit"
)
WEIGHTS = inflected("weigh weight heavy heavier ounce ton tonne kilo lift carry volume")
# What is dated by its year.
HISTORY = SEASONS | inflected(
    "year decade century era history war born birth died married founded established built "
    "published invented graduated retired elected population census law vintage election olympics"
)
SIZES = inflected(
    "size pore filter diameter radius width length depth thick thickness thin wide long deep "
    "across wavelength particle cell layer section resolution pitch gap tolerance micron nm mm"
)
# A number near one of these names it, and does not count it: `the port is three thousand`.
IDENTIFIERS = _nouns(
    "port room suite extension pin code zip postcode id passcode password model version flight "
    "error ticket invoice serial address apartment locker vlan"
)
_PERIODS = _nouns("year quarter month week day")
_LABELS = IDENTIFIERS | _nouns(
    "fiscal fy age aged number no page slide chapter exhibit section article part act book volume "
    "table figure appendix annex schedule form item line rule bill case order policy issue build "
    "phase stage step level tier grade class type group cohort category option plan round series "
    "route highway gate platform bus train floor building unit zone ward bed box channel site "
    "store lot block size war vitamin hepatitis factor lead letter title division column row "
    "point windows"
)


def follows_label(tokens: Sequence[TextToken], index: int) -> bool:
    """Whether the token may name the word before it: `week twelve`, `plan A`, `Elizabeth I`."""
    word = word_before(tokens, index)
    if word in _PERIODS:
        return word_before(tokens, index, 2) not in {*DETERMINERS, "this", "that", "last", "next"}
    if not word or word in _LABELS:
        return bool(word)
    core, opens = tokens[index - 1].core, opens_sentence(tokens, index - 1)
    if not core[0].isalpha() or word.partition("'")[0] == "i":
        return False
    return any(map(str.isupper, core[opens:])) or (len(core) == 1 and word != "a")
