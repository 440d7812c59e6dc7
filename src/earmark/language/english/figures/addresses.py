"""Web and e-mail addresses, whether all spoken or half written: `ana dot reyes at example.com`."""

import re
from collections.abc import Iterator, Sequence

from earmark.language.english.figures.patterns import Found, any_of, find, whole_words
from earmark.language.english.figures.phrases import Figure
from earmark.language.english.figures.units import is_plural
from earmark.language.english.function_words import DETERMINERS, FUNCTION_WORDS
from earmark.language.english.numbers import is_number
from earmark.language.tokens import TextToken, opens_sentence, word_after, word_before

_MARKS = {"dot": ".", "underscore": "_", "dash": "-", "hyphen": "-", "slash": "/", "colon": ":"}
# Country codes that are also words, such as `in` and `it`, count only after another ending.
_ENDINGS = (
    "com org net edu gov co ac io ai info biz dev app tv uk eu de fr nl ch ca au nz jp cn br es se"
).split()
_MARK = any_of(frozenset(_MARKS))
_NAME = rf"(?:(?:[a-z] ){{1,20}}[a-z]\b|(?!{_MARK})[a-z0-9]+)"  # Spelt out, or one word.
_DOT = r"(?: dot |\.)"
_JOINT = r"(?: (?:dot|underscore|dash|hyphen) |[._-])"
_ENDING = "|".join(" ?".join(ending) for ending in _ENDINGS)
_HOST = rf"{_NAME}(?:{_JOINT}{_NAME}){{0,5}}{_DOT}(?:{_ENDING})(?:{_DOT}[a-z] ?[a-z])?"
_SLASH = r"(?: (?:forward )?slash\b ?|/)"
_WEB = whole_words(
    rf"(?:h ?t ?t ?p(?: ?s)?(?: colon|:){_SLASH} ?(?:(?:forward )?slash |/))?(?P<host>{_HOST})"
    rf"(?:{_SLASH}(?!{any_of(DETERMINERS)}){_NAME}(?:{_JOINT}{_NAME}){{0,5}}){{0,5}}"
)
_EMAIL = whole_words(
    rf"(?P<user>(?:[b-hj-z] )?(?!{any_of('at to is on')}){_NAME}(?:{_JOINT}{_NAME}){{0,5}}"
    rf"(?: \d+)?)(?: at |@)(?P<host>{_HOST})"
)
_LINK = rf"(?:{_MARK}|at\b)"
UNFINISHED_ADDRESS = (
    rf"(?:\w+ ){{1,4}}{_MARK}(?:(?: (?!{_LINK})\w+){{0,3}} {_LINK})*(?: \w+){{0,2}}"
)
_BEFORE_ADDRESS = FUNCTION_WORDS | frozenset(
    "visit visiting via through try use see check out open like called website site address "
    "email e-mail mail contact write cc".split()
)
_OF_SITES = r"\b(at|on|via|from|through|(go|goes|going|went|head|in|over|refer) to) □|" + any_of(
    r"visit\w* (web)?sites? address url link online page check try open"
)
_AFTER_NO_SITE = frozenset(
    "bubble boom bust crash era age days company firm startup stock business millionaire craze "
    "mania domain framework core developer code".split()
)
_OF_MAIL = (
    r"\b(e-?mail|mail|contact|cc|write):? □|\b(e-?mail|address)( \w+){0,2}( is|'s|:|,) □"
    r"|\b(e-?mail\w*|mail|write|wrote|send|sent|forward|reply|questions|reach\w*|contact\w*)\b"
    r"( \S+){0,4} (to|at|via|(me|us|him|her|them) on) □"
)
_ROLES = frozenset("info admin hello ir hr".split())
_NO_USER = FUNCTION_WORDS | frozenset(
    "me us him them her someone anyone everyone people staff available online here found look "
    "register apply shop work vote log up out back directly".split()
)


def email_figures(tokens: Sequence[TextToken]) -> Iterator[Figure]:
    for found in find(_EMAIL, tokens):
        if "@" in found.match[0] and " " not in found.match[0]:
            continue
        if _is_whole(found) and _is_mailbox(found):
            user, host = _joined(found.match["user"]), _joined(found.match["host"])
            yield found.figure(f"{user}@{host}".lower())


def web_figures(tokens: Sequence[TextToken]) -> Iterator[Figure]:
    for found in find(_WEB, tokens):
        if " " in found.match[0] and _is_whole(found) and _is_site(found):
            yield found.figure(_joined(found.match[0]))


def _joined(said: str) -> str:
    words = re.sub(r"(?i)\bforward slash\b", "slash", said).split()
    text = "".join(_MARKS.get(word.lower(), word) for word in words)
    # Only a lone name keeps its capitals, as `Amazon.com` does.
    name, dot, rest = text.partition(".")
    return text.lower() if "." in rest or ":" in name else name + dot + rest.lower()


def _is_whole(found: Found) -> bool:
    """Whether the match is all of the address. That of `big river dot org` is not `river.org`."""
    if found.prefix or found.has(rf"{_MARK} □|□ (?!slash){_MARK}"):
        return False
    before, said = word_before(found.tokens, found.first), found.match[0]
    if not before or before in _BEFORE_ADDRESS or re.match(r"(?i)w ?w ?w|h ?t ?t ?p", said):
        return True
    is_name = said[0].isupper() and found.tokens[found.first - 1].core.islower()
    return (is_name and not is_number(before)) or bool(re.match(r"\w+\.\w", said))


def _is_mailbox(found: Found) -> bool:
    """Whether the `at` is an `@`, unlike that of `she works at example.com`."""
    user = _joined(found.match["user"]).lower()
    if re.fullmatch(_HOST, user) or not re.match(r"[a-z].", user):
        return False
    if "@" in found.match[0] or (re.search("[._]", user) and user not in ("a.m", "p.m")):
        return True
    if user in _joined(found.match["host"]).lower().split("."):  # `contact Acme at acme.com`
        return False
    if user in _ROLES and found.has(r"(^|\bis |'s |, )□"):
        return True
    is_participle = user.endswith("ed") and len(user) > len("ahmed")
    return user.rstrip("0123456789") not in _NO_USER and not is_participle and found.has(_OF_MAIL)


def _is_site(found: Found) -> bool:
    """Whether `dot com` ends a name, unlike that of `the dot com bubble`."""
    host = found.match["host"]
    *names, ending = _joined(host).lower().split(".")
    if names[-1] in FUNCTION_WORDS:
        return False
    if len(names) > 1 or host != found.match[0]:
        return True
    after = word_after(found.tokens, found.stop - 1)
    if names[0] == "polka" or _AFTER_NO_SITE & {after, after.removesuffix("s")}:
        return False
    if host[0].isupper() and not opens_sentence(found.tokens, found.first):
        return ending != "net" or found.has(_OF_SITES)
    before = word_before(found.tokens, found.first)
    is_common_noun = is_plural(after) or before in DETERMINERS
    return not is_common_noun and (found.has(_OF_SITES) or (not before and host[0].isupper()))
