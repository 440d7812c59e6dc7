"""Which names the speakers get: those that the user gives, and those that the talk does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Protocol

from earmark.errors import UsageError
from earmark.transcript.introductions import introductions
from earmark.transcript.records import TranscriptRecord


class Listed(Protocol):
    """A `Term`, which this layer may not import."""

    @property
    def text(self) -> str: ...


def spellings_of(terms: Iterable[str | Listed] | None) -> tuple[str, ...]:
    """How each term is written, without its aliases. One of weight 0 is switched off."""
    if isinstance(terms, str) or not isinstance(terms, Iterable | None):
        raise UsageError(f"the vocabulary is a list of terms, such as ['Ana'], not {terms!r:.60}")
    found = []
    for term in terms or ():
        text = term.partition("|")[0] if isinstance(term, str) else getattr(term, "text", None)
        if not isinstance(text, str):
            raise UsageError(f"a term is a string or a Term, not {term!r:.60}")
        if getattr(term, "weight", 1):
            found.append(text.strip())
    return tuple(found)


@dataclass(frozen=True)
class Naming:
    given: Mapping[str, str] = field(default_factory=dict)
    """Names by label. These win over the talk's."""
    is_automatic: bool = False
    spellings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.given or self.is_automatic)

    def names(self, transcript: TranscriptRecord) -> tuple[dict[str, str], list[str]]:
        """The new name for each label that gets one, and a line on each choice for the user."""
        labels = transcript.speakers
        if self and not labels:
            return {}, ["has no speakers to name"]
        names = {label: name for label, name in self.given.items() if label in labels}
        notes = [f"has no speaker named {label!r}" for label in self.given if label not in labels]
        if not self.is_automatic:
            return names, notes
        for each in introductions(transcript, self.spellings):
            # A name that the user gave to someone else would make one speaker of the two.
            if each.label not in names and each.name not in self.given.values():
                names[each.label] = each.name
                when = timedelta(seconds=int(each.start))
                notes.append(f'{each.label} is {each.name}, from "{each.evidence}" at {when}')
        if kept := [label for label in labels if label not in names and label[-1].isdigit()]:
            advice = f'--name "{kept[0]}=NAME" gives one'
            notes.append(f"found no sure name for {', '.join(kept)}; {advice}")
        return names, notes
