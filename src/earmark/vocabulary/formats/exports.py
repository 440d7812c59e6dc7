"""Word lists that other programs export: spelling dictionaries and address books."""

import quopri
import re
from collections.abc import Iterator

from earmark.errors import InputError
from earmark.transcript import SkippedTerm
from earmark.vocabulary.cells import is_address, is_comment
from earmark.vocabulary.notes import Entry, Reading
from earmark.vocabulary.terms import Term

# In hunspell's `Exane/SM po:noun`, `SM` are flags and `po:noun` is a field.
_FLAGS = re.compile(r"(?<=[^\\])/(\S{0,200})$")
_FIELDS = re.compile(r"\t.*| [a-z]{2}:\S.*| #.*")
_OFFICE_HEADER = re.compile(r"\AOOoUserDict1\s.*?^---\s*?$", re.DOTALL | re.MULTILINE)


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
    for line in lines:
        if (found := _FLAGS.search(line)) and (has_count or set(found[1]) <= flags):
            line = line[: found.start()]
        elif found:
            doubt = "{example} is read whole, though what follows the / may be flags"
            reading.warn(doubt, cases=[line])
        if line.startswith("*"):
            yield SkippedTerm(line[1:], "the dictionary forbids it")
        else:
            yield Term.parse(line.replace("\\/", "/"))


def vcard_entries(text: str, reading: Reading) -> Iterator[Entry]:
    """Each card's full name (`FN`), or else its name in parts (`N`), and its organisation."""
    reading.source("the contacts' names and organisations")
    lines = iter(re.sub(r"(?:\r\n|\r|\n)[ \t]", "", text).splitlines())
    named = False
    from_parts = ""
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
            from_parts = " ".join(reversed(parts[:2]))
        elif field == "END":
            if not named:
                yield Term(from_parts)
            named, from_parts = False, ""
