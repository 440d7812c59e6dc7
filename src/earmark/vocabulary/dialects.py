"""Other tools' lists: Deepgram's keywords, Dragon's word lists, hunspell's, and vCards."""

import quopri
import re
from collections.abc import Iterator
from urllib.parse import unquote_plus

from earmark.errors import InputError
from earmark.transcript import SkippedTerm
from earmark.vocabulary.aliases import confirmed
from earmark.vocabulary.cells import is_address, is_comment
from earmark.vocabulary.reading import Entry, Reading, example
from earmark.vocabulary.terms import Term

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


def deepgram_keywords(line: str) -> list[str] | None:
    """Those of a line that holds several: `Exane:2, Sify:3`, or a request's query."""
    if "=" in line and _QUERY.search(line):
        return [unquote_plus(each.partition("&")[0]) for each in _QUERY.split(line)[1:]]
    parts = [part.strip() for part in line.split(",")] if "," in line and ":" in line else []
    weighted = [found for part in parts if (found := _INTENSIFIED.fullmatch(part))]
    return parts if sum(found[1][-1].isalpha() for found in weighted) > 1 else None


def deepgram_weights(lines: list[str], reading: Reading) -> tuple[list[str], list[float]]:
    """Each line without its `:2`, and its weight. `3:1`, `John 3:16` and `Re:Zero` are terms."""
    weights = [1.0] * len(lines)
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
            return lines, weights
        reading.warn(f"{cases} is read as a term and its weight; if not, use a term column")
    if clear:
        reading.convention("Deepgram's term:weight")
    if negative := [lines[index] for index, match in clear.items() if float(match[2]) < 0]:
        reading.warn(f"{example(negative)} is off (weight 0), as Earmark cannot suppress a word")
    lines = list(lines)
    for index, match in clear.items():
        lines[index], weights[index] = match[1], max(0.0, float(match[2]))
    return lines, weights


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
    from rapidfuzz.fuzz import ratio

    written, spoken = pair[1].lower(), pair[2].strip()
    in_pieces = spoken.islower() and bool(re.search("[ -]", spoken))
    return "\\\\" in pair[0] or in_pieces or ratio(written, spoken.lower()) >= 60


def is_hunspell(text: str) -> bool:
    """It opens with about the number of its words, and some of them have flags."""
    count = re.match(r"\s*(\d{1,6})[ \t]*[\r\n]", text)
    if not count:
        return False
    lines = [line for line in text[count.end() :].splitlines() if line.strip()]
    flagged = sum(bool(_FLAGS.search(line.strip())) and not line.isupper() for line in lines)
    return flagged > 0 and abs(int(count[1]) - len(lines)) <= len(lines) / 4


def hunspell_entries(text: str, reading: Reading) -> Iterator[Entry]:
    """Also the personal dictionaries of Word and LibreOffice, which end in .dic too."""
    if header := _OFFICE_HEADER.match(text):
        if "type: negative" in header[0]:
            raise InputError(f"{reading.name}: lists words to avoid, not words to write")
        text = text[header.end() :]
    lines = [line for line in text.splitlines() if not is_comment(line) and line[:5] != "#LID "]
    lines = [word for line in lines if (word := _FIELDS.sub("", line.strip(" ")).strip())]
    has_count = bool(lines) and lines[0].isdecimal()
    lines = [line for line in lines[has_count:] if line[0] != "/"]
    # Only a file with a count must write `AC\/DC`. Elsewhere flags are known from other words.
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
