"""The endings of nouns and adjectives in the European languages that Parakeet knows."""

from rapidfuzz.distance import Levenshtein, Prefix

from earmark.language.protocol import Inflection
from earmark.language.text import letters

_SHORTEST_STEM = 3
_LONGEST_ENDING = 4
_TABLES = {
    "bg": "а е и о я ът та то те ят ите ата ята ото ия ове",
    "cs": "a e i o u y á é í ý ě ů ou em ám ům ím ým ch ách ech ích ých ami emi ovi ové ého ému",
    "da": "e s r n t en et er es ne ens ets ene erne",
    "de": "e n s r m en er es em ns ern ens nen",
    "el": "α ε η ι ο ς ά έ ή ί ό ας ες ης ος ου οι ων ούς ους ός ού ής άς ές ών οί",
    "es": "a e o s as es os",
    "et": "a e i u d l s t ga ks le lt st ta de te sse il ile ilt is ist iga",
    "fi": "a e i n t ä an en in on un na nä ta tä lla llä lle lta ltä ssa ssä sta stä ksi ien ja",
    "fr": "e s x es",
    "hr": "a e i o u om em im ih og oj ma ama ima ovi ova",
    "hu": "a e k t n ak ek ok at et ot on en ön ba be ra re ban ben nak nek val vel ból ből "
    "ról ről hoz hez nál nél tól től",
    "it": "a e i o he hi",
    "lt": "a e i o u ą ę į ų ė s as is ys us os ės ai ei ui io iu ią iui oje yje ėje ams ais oms",
    "lv": "a e i u s š ā ē ī ū as es is us ai ei am im ām ēm iem os ās",
    "nl": "e n s en 's",
    "pl": "a e i o u y ą ę em om ie ia iu ów ej ym im ach ami owi iem ego emu ych ich ymi",
    "pt": "a e o s as es os",
    "ro": "a e i ă ul ei ii le ui lui lor ului elor ilor",
    "ru": "а е и о у ы ь й ю я ой ей ом ем ём ам ям ах ях ов ев ий ый ая яя ое ее ые ие ую юю ым "
    "им ых их ью ами ями ого его ому ему ыми ими",
    "sk": "a e i o u y á é í ý ú ou om ám ov ej ým ách och ých ami ovi ého ému",
    "sl": "a e i o u om em ah ih ov ju ja ama ami ega emu",
    "sv": "a e s n t r en et ar er or na ens ets arna erna orna",
    "uk": "а е є и і ї о у ь й ю я ою ею єю ом ем ам ям ах ях ів їв ий ій ої их им ами ями ові "
    "еві ого ому ими",
}
ENDINGS = {code: ("", *table.split()) for code, table in _TABLES.items()}
_ALTERNATING = {code: ENDINGS[code] for code in ENDINGS if code not in ("da", "de", "nl", "sv")}
# Names take no ending in these, so `Pirandelli` is a misspelling of `Pirandello`.
_FIXED_NAMES = ("es", "fr", "it", "pt")


def inflects(word: str, code: str) -> bool:
    is_name = word[:1].isupper()
    return word.isalpha() and not word.isupper() and not (is_name and code in _FIXED_NAMES)


def stems(spelling: str, code: str) -> list[str]:
    found = (spelling.removesuffix(letters(ending)) for ending in ENDINGS.get(code, ()))
    return list(dict.fromkeys([spelling, *(s for s in found if len(s) >= _SHORTEST_STEM)]))


def inflection(word: str, like: str, code: str) -> Inflection | None:
    """The change of ending that brings `word` nearest to `like`, if any brings it nearer."""
    if not inflects(word, code):
        return None
    word, like = word.lower(), like.lower()
    # The Germanic languages add an ending to the whole word; the others exchange one for another.
    cuts = [len(own) for own in _ALTERNATING.get(code, ("",)) if word.endswith(own)]
    changes = [
        Inflection(cut, ending)
        for cut in cuts
        for ending in ENDINGS.get(code, ())
        if like.endswith(ending) and len(word) - cut >= _SHORTEST_STEM
    ]
    # A bare stem is taken only as decoded, since every word ends in the empty ending.
    changes = [each for each in changes if each.ending or each.of(word) == like]
    best = min([Inflection(0, ""), *changes], key=lambda c: Levenshtein.distance(c.of(word), like))
    return best if best.of(word) != word else None


def share_a_stem(one: str, other: str) -> bool:
    """Whether two words differ only near their ends, as verb forms and `Polska`, `Polsce` do."""
    one, other = letters(one), letters(other)
    shared = Prefix.similarity(one, other)
    shorter, longer = sorted((len(one), len(other)))
    return shared >= max(_SHORTEST_STEM, shorter - 2, longer - _LONGEST_ENDING)
