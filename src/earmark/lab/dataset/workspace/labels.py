"""Apply the review's edits to each clip, and work out its local and global lists."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from earmark.errors import InputError
from earmark.lab.dataset.workspace.mentions import terms_in
from earmark.lab.dataset.workspace.records import BuiltCall, BuiltClip, ClipEdit, Verdict
from earmark.scoring.normalize import fold
from earmark.vocabulary import Term, Vocabulary
from earmark.vocabulary.terms import tidy


@dataclass(frozen=True)
class Labelled:
    """A clip with its review edit applied, and the two lists that follow from that."""

    id: str
    call: BuiltCall
    built: BuiltClip
    edit: ClipEdit | None
    text: str
    dictionary: list[str]
    keywords: list[str]
    shared_terms: Sequence[str]
    """Terms of the call's accepted clips, once for each such clip."""

    @property
    def key(self) -> str:
        return self.call.key(self.built)

    @property
    def verdict(self) -> Verdict:
        return self.edit.verdict if self.edit else "open"

    @property
    def doubts(self) -> list[str]:
        return [] if self.verdict == "accepted" else self.built.doubts

    @property
    def unsaid_terms(self) -> list[str]:
        """Terms that a reviewer added but that are not in the text, and so not in `dictionary`."""
        return _not_in(self.text, self.edit.added) if self.edit else []

    @property
    def is_edited(self) -> bool:
        edit = self.edit
        return bool(edit and (self.text != self.built.text or edit.added or edit.removed))

    @property
    def inherited_terms(self) -> list[str]:
        """The terms to look for that come from the call's list or from other accepted clips."""
        own = _own_terms(self.edit) if self.verdict == "accepted" else []
        return [*self.call.terms, *(Counter(self.shared_terms) - Counter(own))]

    @property
    def version(self) -> str:
        """A hash of what the reviewer sees, to detect a conflicting edit. It survives a restart."""
        judged = self.key, self.verdict, self.text, self.dictionary, self.unsaid_terms
        return hashlib.sha256(ascii(judged).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class ReviewRequest:
    """A reviewer's change to one clip.

    It adds and removes terms instead of giving the whole list, since the text also affects the
    list.
    """

    verdict: Verdict
    text: str
    add: Sequence[str] = ()
    remove: Sequence[str] = ()


def label(call: BuiltCall, edits: Mapping[str, ClipEdit]) -> list[Labelled]:
    """Label a call's clips.

    An accepted clip's terms are also looked for in the others. A term removed from every clip
    that had it leaves the global list.
    """
    own = [edits.get(call.key(clip)) for clip in call.clips]
    accepted = [edit for edit in own if edit and edit.verdict == "accepted"]
    shared = [term for edit in accepted for term in _own_terms(edit)]
    # Of two spellings of a term the first is used, so a reviewer's comes before the list's.
    added = [term for edit in accepted for term in edit.added]
    known = list(dict.fromkeys([*added, *call.terms, *shared]))
    texts = [
        edit.text if edit and not edit.follows_build else clip.text
        for clip, edit in zip(call.clips, own, strict=True)
    ]
    lists = [_local(text, known, edit) for text, edit in zip(texts, own, strict=True)]
    said = dict.fromkeys(term for terms in lists for term in terms)
    dropped = {term for clip in call.clips for term in terms_in(clip.text, call.terms)} - {*said}
    keywords = list(dict.fromkeys(term for term in [*call.terms, *said] if term not in dropped))
    return [
        Labelled(f"{call.name}_chunk{number}", call, *row, keywords, shared)
        for number, row in enumerate(zip(call.clips, own, texts, lists, strict=True))
    ]


def edit_of(clip: Labelled, change: ReviewRequest) -> ClipEdit | None:
    """The clip's edit after `change`, or `None` if that leaves it as built and not reviewed.

    Its terms are validated only if the clip is accepted.
    """
    text, call = tidy(change.text), clip.call
    if not fold(text) and change.verdict != "rejected":
        raise InputError("The text is empty. If nothing is said, reject the clip.")
    add, remove = ([tidy(term) for term in terms] for terms in (change.add, change.remove))
    added, removed = (clip.edit.added, clip.edit.removed) if clip.edit else ([], [])
    added = [term for term in added if term not in remove]
    kept = [term for term in _accepted_terms(clip.edit) if term not in remove]
    known = clip.inherited_terms
    found = terms_in(text, [*call.terms, *(term for term in removed if term in known)])
    added += (term for term in add if term and term not in found)
    # Record only removals of known terms. The page adds and removes each prefix as a term is typed.
    removed = [term for term in removed if term not in add]
    removed += (term for term in remove if term in known and terms_in(text, [term]))
    added, removed = list(dict.fromkeys(added)), list(dict.fromkeys(removed))
    if change.verdict == "accepted":
        for skipped in Vocabulary(map(Term, added)).skipped:
            raise InputError(f"“{skipped.term}” cannot be a term: {skipped.reason}.")
        for term in _not_in(text, added):
            raise InputError(f"“{term}” is not in the text. Correct one of them, or remove it.")
    follows_build = change.verdict != "accepted" and text == tidy(clip.built.text)
    differs = added or removed or {*kept} - {*known}
    if follows_build and change.verdict == "open" and not differs:
        return None
    place = call.name, call.recording, clip.built.start, clip.built.end
    edit = ClipEdit(*place, change.verdict, text, added, removed, follows_build, kept or None)
    if change.verdict != "accepted":
        return edit
    seen = [term for term in clip.dictionary if term not in remove]
    return replace(edit, accepted_terms=_local(text, [*seen, *known], edit))


def _accepted_terms(edit: ClipEdit | None) -> list[str]:
    return (edit and edit.accepted_terms) or []


def _own_terms(edit: ClipEdit | None) -> list[str]:
    """The terms that a reviewer added to a clip or accepted it with. No other change drops them."""
    return list(dict.fromkeys([*edit.added, *_accepted_terms(edit)])) if edit else []


def _not_in(text: str, terms: Sequence[str]) -> list[str]:
    return [term for term in terms if not terms_in(text.lower(), [term])]


def _local(text: str, known: Sequence[str], edit: ClipEdit | None) -> list[str]:
    if edit is None:
        return terms_in(text, known)
    inherited = (term for term in known if term not in edit.removed)
    found = terms_in(text, [*_own_terms(edit), *inherited])
    # A term that someone typed counts in any case, even if it is an everyday word.
    return list(dict.fromkeys([*found, *terms_in(text.lower(), edit.added)]))
