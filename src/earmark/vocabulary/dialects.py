"""Other tools' lists: replacements, Deepgram's keywords, Dragon's, hunspell's, and vCards."""

import quopri
import re
from collections.abc import Iterator
from urllib.parse import unquote_plus

from earmark.errors import InputError
from earmark.language.english.term_lists import is_lower_case
from earmark.transcript import SkippedTerm
from earmark.vocabulary.aliases import are_replacements, confirmed, likeness
from earmark.vocabulary.cells import ARROW, QUOTED, Item, is_address, is_comment, unquoted
from earmark.vocabulary.headings import Role, roles_of
from earmark.vocabulary.reading import Entry, Reading, example
from earmark.vocabulary.terms import Term

# These signs may also open a definition, so they mark a replacement only if the sides sound alike.
_MAY_REPLACE = re.compile(r"=(?!>)|: | (?:--?|–|>>?|») ")
_UNLIKE = 0.5
_INTENSIFIED = re.compile(r"([^|]*[^\s|:]): ?([-+]?(?:\d{1,3}(?:\.\d+)?|\.\d+))")
_QUERY = re.compile(r"(?:^|[?&])key(?:words|term)=")
# Deepgram's own examples go from -10 to 10. Past that, `localhost:80` is more likely.
_MOST_INTENSIFIER = 10
_DRAGON_HEADER = "@version="
# Dragon 11 and later write two backslashes, and may put a category between them.
_WRITTEN_AND_SPOKEN = re.compile(r"([^\\|]*[^\\|:])\\(?:[\w -]*\\)?([^\\|]*)")
_FLAGS = re.compile(r"(?<=[^\\])/(\S{0,200})$")
_FIELDS = re.compile(r"\t.*| [a-z]{2}:\S.*| #.*")
_OFFICE_HEADER = re.compile(r"\AOOoUserDict1\s.*?^---\s*?$", re.DOTALL | re.MULTILINE)


def with_replacements(items: list[Item], reading: Reading) -> list[Item]:
    """`cube control -> kubectl`, as dictation tools keep it, becomes `kubectl | cube control`."""
    pairs = {at: pair for at, item in enumerate(items) if (pair := _sides(item.text, ARROW))}
    for at, pair in [*pairs.items()]:
        is_code = " " not in items[at].text and 2 * len(pairs) <= len(items)  # `node->next`
        if (is_code and not are_replacements([pair])) or _defines(*pair):
            del pairs[at]
    others = {
        at: pair for at, item in enumerate(items) if (pair := _sides(item.text, _MAY_REPLACE))
    }
    if are_replacements([*others.values()]):
        pairs = others | pairs
        reading.warn(
            f"{example([items[at].text for at in others])} is read as what is heard and then "
            "what to write; if that is wrong, write the term | how it sounds"
        )
    if not pairs:
        return items
    reading.convention("heard -> written")
    items = list(items)
    for at, (heard, written) in pairs.items():
        line = " | ".join([written, *map(unquoted, re.split("[,;|]", heard))])
        is_header = at == 0 and roles_of((heard, written)) == [Role.SOUNDS_LIKE, Role.TERM]
        items[at] = Item("") if is_header else Item(line, len(line))
    return items


def _sides(text: str, sign: re.Pattern[str]) -> tuple[str, str] | None:
    """What was heard and what to write, if the sign stands once between two texts."""
    found = sign.search(text)
    if not found or sign.search(text, found.end()) or QUOTED.fullmatch(text):
        return None
    left, right = unquoted(text[: found.start()]), unquoted(text[found.end() :])
    if not (left and right):
        return None
    return (right, left) if found.lastgroup == "back" else (left, right)


def _defines(left: str, right: str) -> bool:
    """Whether the arrow opens a definition, as in `Exane -> a broker`."""
    if left == left.lower() or not is_lower_case(right) or roles_of((left, right))[1] is Role.TERM:
        return False
    return len(right.split()) > len(left.split()) or likeness(right, left) < _UNLIKE


def deepgram_keywords(line: str) -> list[str] | None:
    """Split a line of several keywords: `Exane:2, Sify:3`, or a request's query. Else None."""
    if "=" in line and _QUERY.search(line):
        return [unquote_plus(each.partition("&")[0]) for each in _QUERY.split(line)[1:]]
    parts = [part.strip() for part in line.split(",")] if "," in line and ":" in line else []
    weighted = [found for part in parts if (found := _INTENSIFIED.fullmatch(part))]
    return parts if sum(found[1][-1].isalpha() for found in weighted) > 1 else None


def with_deepgram_weights(items: list[Item], reading: Reading) -> list[Item]:
    """Read `Exane:2` as a term and its weight. `3:1`, `John 3:16` and `Re:Zero` stay whole."""
    lines = [item.text for item in items]
    with_colon = {
        index: line
        for index, line in enumerate(lines)
        if ":" in line and re.search(r":\S|: -?\d", line)
    }
    found = {
        index: match
        for index, line in with_colon.items()
        if (match := _INTENSIFIED.fullmatch(line)) and any(map(str.isalpha, match[1]))
    }
    clear = {
        index: match
        for index, match in found.items()
        if not match[1].split()[-1].isdecimal() and float(match[2]) <= _MOST_INTENSIFIER
    }
    if 2 * len(clear) > len(lines):
        clear = found
    elif clear:
        cases = example([lines[index] for index in clear])
        if len(with_colon) >= 2 * len(clear):
            reading.warn(f"{cases} is read as it stands, though it may end in a Deepgram weight")
            return items
        reading.warn(f"{cases} is read as a term and its weight; if not, use a term column")
    if clear:
        reading.convention("Deepgram's term:weight")
    if negative := [lines[index] for index, match in clear.items() if float(match[2]) < 0]:
        reading.warn(f"{example(negative)} is off (weight 0), as Earmark cannot suppress a word")
    items = list(items)
    for index, match in clear.items():
        term_ends = min(items[index].term_ends, len(match[1]))
        items[index] = Item(match[1], term_ends, weight=max(0.0, float(match[2])))
    return items


def without_dragons_marks(lines: list[str], reading: Reading) -> list[str]:
    """`written\\spoken` as `written | spoken`, unless it is more likely `CORP\\ann`."""
    declared = bool(lines) and lines[0].lower().startswith(_DRAGON_HEADER)
    lines = lines[declared:]
    found = {
        index: match
        for index, line in enumerate(lines)
        if "\\" in line and (match := _WRITTEN_AND_SPOKEN.fullmatch(line))
    }
    if not found:
        return lines
    if not (declared or 2 * len(found) > len(lines) or any(map(_is_respelt, found.values()))):
        cases = example([lines[index] for index in found])
        reading.warn(f"{cases} is read as it stands; if it is Dragon's written\\spoken, use a |")
        return lines
    reading.convention("Dragon's written\\spoken")
    return [
        str(confirmed(Term(found[index][1], (found[index][2],)))) if index in found else line
        for index, line in enumerate(lines)
    ]


def _is_respelt(pair: re.Match[str]) -> bool:
    """Whether what follows the backslash looks like a way of saying what precedes it."""
    from rapidfuzz.fuzz import ratio

    written, spoken = pair[1].lower(), pair[2].strip()
    in_pieces = spoken.islower() and bool(re.search("[ -]", spoken))
    return "\\\\" in pair[0] or in_pieces or ratio(written, spoken.lower()) >= 60


def is_hunspell(text: str) -> bool:
    """Whether the text opens with about its number of words, and some words have flags."""
    count = re.match(r"\s*(\d{1,6})[ \t]*[\r\n]", text)
    if not count:
        return False
    lines = [line for line in text[count.end() :].splitlines() if line.strip()]
    flagged = sum(bool(_FLAGS.search(line.strip())) and not line.isupper() for line in lines)
    return flagged > 0 and abs(int(count[1]) - len(lines)) <= len(lines) / 4


def hunspell_entries(text: str, reading: Reading) -> Iterator[Entry]:
    """The words of a .dic file: hunspell's, or a personal dictionary of Word or LibreOffice."""
    if header := _OFFICE_HEADER.match(text):
        if "type: negative" in header[0]:
            raise InputError(f"{reading.name}: lists words to avoid, not words to write")
        text = text[header.end() :]
    lines = [line for line in text.splitlines() if not is_comment(line) and line[:5] != "#LID "]
    lines = [word for line in lines if (word := _FIELDS.sub("", line.strip(" ")).strip())]
    has_count = bool(lines) and lines[0].isdecimal()
    lines = [line for line in lines[has_count:] if line[0] != "/"]
    # A file with a count escapes a slash, as in `AC\/DC`. In any other, what follows a slash is
    # taken for flags only if words that are not all capitals use the same letters as flags.
    flags = {flag for line in lines if not line.isupper() for flag in "".join(_FLAGS.findall(line))}
    reading.source("a hunspell dictionary")
    whole = []
    for line in lines:
        word = line
        if found := _FLAGS.search(line):
            if has_count or set(found[1]) <= flags:
                word = line[: found.start()]
            else:
                whole.append(line)
        if word.startswith("*"):
            yield SkippedTerm(word[1:], "the dictionary forbids it")
        else:
            yield Term.parse(word.replace("\\/", "/"))
    if whole:
        reading.warn(f"{example(whole)} is read whole, though what follows the / may be flags")


def vcard_entries(text: str, reading: Reading) -> Iterator[Entry]:
    reading.source("the contacts' names and organisations")
    lines = iter(re.sub(r"(?:\r\n|\r|\n)[ \t]", "", text).splitlines())
    named = False
    surname_first = ""
    for line in lines:
        label, _, value = line.partition(":")
        if "QUOTED-PRINTABLE" in label.upper():
            while value.endswith("=") and (more := next(lines, "")):
                value = value[:-1] + more
            value = quopri.decodestring(value.encode()).decode(errors="replace")
        parts = [re.sub(r"\\(.)", r"\1", part) for part in re.split(r"(?<!\\);", value)]
        field = label.partition(";")[0].rpartition(".")[2].upper()
        if field in ("FN", "ORG") and not is_address(parts[0]):
            named |= field == "FN" and bool(parts[0])
            yield Term(parts[0])
        elif field == "N":
            surname_first = " ".join(reversed(parts[:2]))
        elif field == "END":
            if not named:
                yield Term(surname_first)
            named, surname_first = False, ""
