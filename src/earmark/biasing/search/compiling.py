"""From a vocabulary to the columns that a lexicon searches. This is the slow step."""

from dataclasses import dataclass, field

from earmark.biasing.search.forms import Form, forms_of
from earmark.biasing.search.numbers import NO_NUMBERS, Numbers
from earmark.errors import check_cancelled
from earmark.language.english.casing import natural_case, typed_in_capitals
from earmark.language.phones import blurred
from earmark.language.protocol import EVERYDAY_ZIPF, Language
from earmark.language.text import letters
from earmark.language.words import POSSESSIVE
from earmark.vocabulary import Term, Vocabulary

_SHORTEST_PART = 4


@dataclass
class Columns:
    """A compiled list as parallel arrays of JSON's types, so that a stored one loads at once."""

    in_capitals: bool
    longest_span: int = 0
    # A row for each entry: the terms that are turned on, in order, and then their parts.
    written: list[str] = field(default_factory=list)
    terms: list[int] = field(default_factory=list)
    """For each entry, the index of its term in the vocabulary."""
    starts: list[int] = field(default_factory=lambda: [0])
    """For each entry, the row of its first form. The last value is the number of forms."""
    # A row for each form.
    words: list[str] = field(default_factory=list)
    """The form's words, joined by spaces."""
    phones: list[str] = field(default_factory=list)
    sounds: list[str] = field(default_factory=list)
    """The phones, with easily confused ones merged (`phones.blurred`)."""
    numbers: list[list[list[str]] | None] = field(default_factory=list)
    by_stem: dict[str, list[int]] = field(default_factory=dict)

    def has_own_case(self, term: Term) -> bool:
        """False for an upper-case term in a list that is all upper case."""
        return not (self.in_capitals and term.text.isupper())

    def form_rows(self, entry: int) -> range:
        return range(self.starts[entry], self.starts[entry + 1])

    def form(self, row: int) -> Form:
        stored = self.numbers[row]
        numbers = Numbers(*map(tuple, stored)) if stored else NO_NUMBERS
        return Form(tuple(self.words[row].split()), self.phones[row], numbers)

    def add(self, written: str, term: int, forms: list[Form], language: Language) -> None:
        for form in forms:
            for stem in language.stems(form.letters):
                self.by_stem.setdefault(stem, []).append(len(self.words))
            self.words.append(" ".join(form.words))
            self.phones.append(form.phones)
            self.sounds.append(blurred(form.phones))
            self.numbers.append([*map(list, form.numbers)] if any(form.numbers) else None)
            self.longest_span = max(self.longest_span, form.longest_span)
        self.written.append(written)
        self.terms.append(term)
        self.starts.append(len(self.words))


def compiled(vocabulary: Vocabulary, language: Language) -> Columns:
    columns = Columns(typed_in_capitals([term.text for term in vocabulary]))
    for place, term in enumerate(vocabulary):
        check_cancelled()
        if term.weight > 0:
            written = term.text if columns.has_own_case(term) else natural_case(term.text)
            columns.add(written, place, forms_of([written, *term.sounds_like], language), language)
    # A term that is turned off stays off when it is also part of another.
    taken = {letters(term.text) for term in vocabulary}
    for written, place in list(zip(columns.written, columns.terms, strict=True)):
        check_cancelled()
        for part in _parts(written, language):
            if letters(part) not in taken:
                taken.add(letters(part))
                columns.add(part, place, forms_of([part], language), language)
    return columns


def _parts(written: str, language: Language) -> list[str]:
    """`Acme, Inc.` is also said `Acme`, and `Brian Olsavsky` also `Olsavsky`."""
    words = [word.strip(",.()\"'").removesuffix(POSSESSIVE) for word in written.split()]
    long = [word for word in words if len(words) > 1 and len(word) >= _SHORTEST_PART]
    rare = [word for word in long if language.zipf(word) < EVERYDAY_ZIPF]
    return [*language.short_forms(written), *rare]
