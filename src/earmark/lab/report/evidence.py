"""The data embedded in the report's page: terms, mistakes, changed words, and clips' audio."""

import base64
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from earmark.files import read_bytes
from earmark.lab.report.damage import MarkedWord
from earmark.lab.report.mistakes import Mistake, MistakeKind, find_mistakes
from earmark.lab.report.runs import ClipKey, Report, Run, clip_key
from earmark.scoring import Row
from earmark.scoring.normalize import fold

log = logging.getLogger(__name__)

# Holds over six hours of a bench folder's audio, so the whole published benchmark fits.
MAX_AUDIO_BYTES = 48_000_000
_AUDIO_TYPES = {
    ".flac": "flac",
    ".m4a": "mp4",
    ".mp3": "mpeg",
    ".ogg": "ogg",
    ".opus": "ogg",
    ".wav": "wav",
}


@dataclass(frozen=True)
class Findings:
    """One run's mistakes."""

    run: Run
    mistakes: Sequence[tuple[Row, Mistake]]

    def count(self, kind: MistakeKind) -> int:
        return sum(mistake.kind == kind for _, mistake in self.mistakes)

    def fixed_from(self, baseline: "Findings") -> int:
        """How many of the near misses made with no list are hits in this run."""
        near = Counter(
            (clip_key(row), fold(mistake.terms[0]))
            for row, mistake in baseline.mistakes
            if mistake.kind == MistakeKind.NEAR_MISS
        )
        return (near & (_hits(self.run) - _hits(baseline.run))).total()


def findings(report: Report) -> dict[Run, Findings]:
    return {
        run: Findings(run, list(_mistakes(run, report.without_list(run)))) for run in report.runs
    }


def page_data(report: Report, found: Mapping[Run, Findings]) -> dict[str, object]:
    """Runs, clips and hypotheses are stored once, and mistakes refer to them by number."""
    clips: dict[ClipKey, int] = {}
    hypotheses: dict[str, int] = {}
    mistakes = [
        {
            "run": number,
            "clip": clips.setdefault(clip_key(row), len(clips)),
            "hypothesis": hypotheses.setdefault(row.hypothesis, len(hypotheses)),
            "kind": mistake.kind,
            "summary": mistake.summary,
            "terms": mistake.terms,
            "columns": [a if a == b else [a, b] for a, b in mistake.alignment],
            "marked": [mistake.marked.start, mistake.marked.stop],
        }
        for number, run in enumerate(report.runs)
        for row, mistake in found[run].mistakes
    ]
    changes = [
        change | {"clip": clips.setdefault(key, len(clips))}
        for key, change in _changes(report, hypotheses)
    ]
    rows = {key: row for run in report.runs for key, row in run.clips.items()}
    audio = _audio(report, clips)
    return {
        "runs": [{"system": run.system, "context": run.context} for run in report.runs],
        "clips": [
            {"id": key[0], "text": key[1], "gap": rows[key].has_gap, "audio": audio.get(key)}
            for key in clips
        ],
        "hypotheses": list(hypotheses),
        "mistakes": mistakes,
        "changes": changes,
        "terms": _terms(report),
    }


def _mistakes(run: Run, baseline: Run | None) -> Iterator[tuple[Row, Mistake]]:
    for row, assessment in run.results:
        base = baseline.clips.get(clip_key(row)) if baseline else None
        for found in find_mistakes(row, assessment, had_list=run.gave_list(row), baseline=base):
            yield row, found


def _changes(
    report: Report, hypotheses: dict[str, int]
) -> Iterator[tuple[ClipKey, dict[str, object]]]:
    """For each system, the clips that a list broke, fixed or added to, under every context."""

    def output(run: Run, key: ClipKey, words: Sequence[MarkedWord]) -> dict[str, object]:
        return {
            "context": run.context,
            "hypothesis": hypotheses.setdefault(run.clips[key].hypothesis, len(hypotheses)),
            "words": [word.text if word.state == "right" else word for word in words],
        }

    by_clip = defaultdict(list)
    for run, changes in report.changes.items():
        for key, change in changes.items():
            by_clip[report.without_list(run), key].append((run, change))
    for (base, key), found in by_clip.items():
        if base and any(c.damage.broken or c.damage.fixed or c.damage.added for _, c in found):
            _, first = found[0]
            outputs = [output(base, key, first.plain)]
            outputs += (
                output(run, key, c.listed) | {"damage": c.damage._asdict()} for run, c in found
            )
            yield key, {"system": base.system, "reference": first.reference, "outputs": outputs}


def _hits(run: Run) -> Counter[tuple[ClipKey, tuple[str, ...]]]:
    return Counter(
        (clip_key(row), fold(mention.term))
        for row, assessment in run.results
        for mention in assessment.mentions
        if mention.outcome == "tp"
    )


def _terms(report: Report) -> list[dict[str, object]]:
    """Each term's outcomes by run. Calls may list one term in different cases."""
    spellings: defaultdict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    counts: defaultdict[tuple[str, ...], defaultdict[int, Counter[str]]]
    counts = defaultdict(lambda: defaultdict(Counter))
    for number, run in enumerate(report.runs):
        for mention in (each for _, assessment in run.results for each in assessment.mentions):
            words = fold(mention.term)
            spellings[words][mention.term] = None
            counts[words][number][mention.outcome] += 1
    return [{"spellings": list(spellings[words]), "counts": counts[words]} for words in counts]


def _audio(report: Report, wanted: Mapping[ClipKey, int]) -> dict[ClipKey, str]:
    files = {
        key: path
        for run in report.runs
        for key, row in run.clips.items()
        if key in wanted and row.audio and (path := _audio_file(run.source.folder, row.audio))
    }
    embedded, room = {}, MAX_AUDIO_BYTES
    for key, path in files.items():
        if (size := path.stat().st_size) <= room:
            room -= size
            encoded = base64.b64encode(read_bytes(path)).decode()
            embedded[key] = f"data:audio/{_AUDIO_TYPES[path.suffix.lower()]};base64,{encoded}"
    if left_out := len(files) - len(embedded):
        log.warning("the page has no room for the audio of %d of %d clips", left_out, len(files))
    return embedded


def _audio_file(folder: Path, name: str) -> Path | None:
    """Accept only audio inside the results' folder, so that a shared page leaks no other file."""
    try:
        path = (folder / name).resolve()
        usable = path.is_relative_to(folder) and path.suffix.lower() in _AUDIO_TYPES
        return path if usable and path.is_file() else None
    except (OSError, ValueError, RuntimeError):  # Too long, a NUL, a loop of links.
        return None
