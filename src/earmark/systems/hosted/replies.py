"""What a vendor is sent and what it answers, and the answers as one transcript."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from earmark.channels.merge import numbered
from earmark.recognition.options import Speakers
from earmark.recognition.voices import Voice
from earmark.transcript import Segment, Transcript, Word, segment


@dataclass(frozen=True)
class VendorRequest:
    flac: bytes
    terms: list[str]
    language_tag: str | None
    """As in `pt-BR`."""
    speakers: Speakers = None
    voices: Sequence[Voice] = ()

    @property
    def language(self) -> str | None:
        return self.language_tag and self.language_tag.partition("-")[0]

    @property
    def speaker_count(self) -> int | None:
        return self.speakers if isinstance(self.speakers, int) else None


class VendorReply(BaseModel):
    """Checked here, since most of the SDKs pass on whatever the server sent."""

    text: str
    words: Sequence[tuple[str, float, float, float | None, str | int | None]] | None
    """The fields of `Word`, timed from the upload's start, with the vendor's name of a speaker."""
    segments: Sequence[tuple[str, float, float, str]] | None = None
    """The fields of `Segment`, from a vendor that has no times for words."""
    is_cut_off: bool = False
    """The model reached its limit on output, so the end of the upload may be missing."""
    warning: str | None = None


def placed(reply: VendorReply, offset: float) -> Transcript:
    """A reply as a transcript, with its times counted from the recording's start."""
    words = [
        Word(text, start, end, confidence, None if speaker is None else str(speaker)).shifted(
            offset
        )
        for text, start, end, confidence, speaker in reply.words or ()
    ]
    segments = [
        Segment(" ".join(text.split()), start, end, speaker).shifted(offset)
        for text, start, end, speaker in reply.segments or ()
        if text.strip()
    ]
    return Transcript(
        " ".join(reply.text.split()),
        None if reply.words is None else words,
        None if reply.segments is None else segments,
    )


def joined(parts: Sequence[Transcript], names: Collection[str] | None) -> Transcript:
    """`names` are the known speakers, or `None` if no labels are wanted."""
    text = " ".join(part.text for part in parts if part.text)
    words = [word for part in parts for word in part.words or ()]
    segments = [each for part in parts for each in part.segments or ()]
    given = [word.speaker for word in words] + [each.speaker for each in segments]
    labels = {} if names is None else numbered(filter(None, given), names)
    if all(part.words is not None for part in parts):
        # A word that the vendor left without a speaker stays with the one before it.
        label = next(iter(labels.values()), None)
        for at, word in enumerate(words):
            label = labels.get(word.speaker or "", label)
            words[at] = replace(word, speaker=label)
        return Transcript(text, words, segment(words))
    if all(part.segments is not None for part in parts):
        segments = [replace(each, speaker=labels.get(each.speaker or "")) for each in segments]
        return Transcript(" ".join(each.text for each in segments), None, segments)
    return Transcript(text)
