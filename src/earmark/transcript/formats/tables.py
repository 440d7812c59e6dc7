"""The formats for other programs: a table of sentences, and NIST's list of who spoke when."""

import csv
import io
from dataclasses import replace

from earmark.errors import UsageError
from earmark.files import spreadsheet_text
from earmark.transcript.formats.spans import label, timed_segments, timed_words
from earmark.transcript.records import Segment, TranscriptRecord

# Scorers count a silence inside a turn as a false alarm. Word times leave gaps of up to a few
# tenths of a second in unbroken speech.
_LONGEST_PAUSE_IN_TURN_SECONDS = 0.5


def tsv(transcript: TranscriptRecord) -> str:
    """The speaker comes last, so that the other columns are always in the same places."""
    columns = 4 if transcript.speakers else 3
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(["start", "end", "text", "speaker"][:columns])
    for each in timed_segments(transcript, "tsv"):
        cells = map(spreadsheet_text, (" ".join(each.text.split()), label(each.speaker)))
        writer.writerow([f"{each.start:.3f}", f"{each.end:.3f}", *cells][:columns])
    return table.getvalue()


def rttm(transcript: TranscriptRecord, recording: str) -> str:
    if transcript.text.strip() and not transcript.speakers:
        raise UsageError("the transcript has no speakers, which rttm needs; use --speakers auto")
    return "".join(
        f"SPEAKER {_field(recording)} 1 {turn.start:.3f} {max(turn.end - turn.start, 0):.3f} "
        f"<NA> <NA> {_field(turn.speaker)} <NA> <NA>\n"
        for turn in _turns(transcript)
    )


def _turns(transcript: TranscriptRecord) -> list[Segment]:
    """Each speaker's stretches of speech, by their start. Those of two speakers may overlap."""
    spans = [Segment("", w.start, w.end, w.speaker) for w in timed_words(transcript)]
    turns: list[Segment] = []
    latest: dict[str | None, int] = {}
    reach = 0.0
    for span in sorted(spans or transcript.segments or [], key=lambda each: each.start):
        index = latest.get(span.speaker)
        # Another's word that falls wholly inside the pause ends the turn.
        is_interrupted = index is not None and turns[index].end < reach <= span.start
        if (
            index is None
            or is_interrupted
            or span.start - turns[index].end > _LONGEST_PAUSE_IN_TURN_SECONDS
        ):
            latest[span.speaker] = len(turns)
            turns.append(span)
        else:
            turns[index] = replace(turns[index], end=max(turns[index].end, span.end))
        reach = max(reach, span.end)
    return turns


def _field(text: str | None) -> str:
    """RTTM divides its fields at any white space, and has no quoting."""
    return "_".join((text or "").split()) or "<NA>"
