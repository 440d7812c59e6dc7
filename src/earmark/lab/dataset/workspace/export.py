"""What a built set publishes: its Parquet files, its dataset card and its statistics."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from rapidfuzz.distance import Levenshtein

from earmark.audio import SAMPLE_RATE
from earmark.lab.dataset.provenance import METADATA_KEY, Provenance
from earmark.lab.dataset.statistics import Statistics
from earmark.lab.dataset.workspace.labels import Labelled
from earmark.lab.dataset.workspace.records import Split
from earmark.scoring.normalize import fold

_ROW_GROUP_CLIPS = 50
_TEXTS = pa.list_(pa.string())
# Tells the `datasets` library that the column holds audio, not plain bytes.
_FEATURES = {"audio": {"sampling_rate": SAMPLE_RATE, "_type": "Audio"}}
_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "audio": pa.struct({"bytes": pa.binary(), "path": pa.string()}),
        "file_id": pa.string(),
        "audio_start": pa.float64(),
        "audio_end": pa.float64(),
        "duration": pa.float64(),
        "text": pa.string(),
        "norm_text": pa.string(),
        "transcript": _TEXTS,
        "dictionary": _TEXTS,
        "keywords": _TEXTS,
        "is_flagged": pa.bool_(),
        "doubts": _TEXTS,
    },
    metadata={"huggingface": json.dumps({"info": {"features": _FEATURES}})},
)


# The card's header tells the `datasets` library which file holds which split. `MAKER` is how a
# later build knows that the README.md is ours to replace.
MAKER = "made by `earmark build` with the method of"
_CARD = """\
---
task_categories:
- automatic-speech-recognition
configs:
- config_name: default
  data_files:
{files}
---

# Keywords in context

Clips that are each centred on a spoken name, {maker}
*Contextual Earnings-22* (arXiv 2604.07354). The recordings and transcripts keep their own licence.

Built with: `{built}`

{summary}

| Column | Holds |
|---|---|
| `id`, `file_id` | The call's name, `_chunk` and the clip's number |
| `audio` | Mono FLAC at 16 kHz |
| `audio_start`, `audio_end`, `duration` | The clip's place in its call, in seconds. Clips may overlap |
| `text`, `norm_text`, `transcript` | The reference: as written, without case or punctuation, as words |
| `dictionary` | The local list: the terms said in the clip |
| `keywords` | The global list: the terms of the whole call |
| `is_flagged`, `doubts` | Whether and why the text may not fit the audio. Accepting a clip clears them |

To score a system, run `earmark bench` on this folder. Each build and review writes this file again.
"""  # noqa: E501


def write_clips(
    file: BinaryIO,
    clips: Sequence[Labelled],
    provenance: Provenance,
    audio: Callable[[Labelled], bytes],
) -> None:
    metadata = _SCHEMA.metadata | {METADATA_KEY: provenance.model_dump_json()}
    with pq.ParquetWriter(file, _SCHEMA.with_metadata(metadata)) as writer:
        for first in range(0, len(clips), _ROW_GROUP_CLIPS):
            rows = [_row(clip, audio(clip)) for clip in clips[first : first + _ROW_GROUP_CLIPS]]
            writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))


def _row(clip: Labelled, audio: bytes) -> dict[str, object]:
    return {
        "id": clip.id,
        "audio": {"bytes": audio, "path": f"{clip.id}.flac"},
        "file_id": clip.id,
        "audio_start": clip.built.start,
        "audio_end": clip.built.end,
        "duration": round(clip.built.end - clip.built.start, 2),
        "text": clip.text,
        "norm_text": " ".join(fold(clip.text)),
        "transcript": clip.text.split(),
        "dictionary": clip.dictionary,
        "keywords": clip.keywords,
        "is_flagged": bool(clip.doubts),
        "doubts": clip.doubts,
    }


def dataset_card(splits: Iterable[str], provenance: Provenance, summary: str) -> str:
    files = "\n".join(f"  - split: {split}\n    path: {split}.parquet" for split in splits)
    return _CARD.format(maker=MAKER, files=files, built=provenance.describe(), summary=summary)


def review_summary(clips: Collection[Labelled]) -> str:
    """How many clips are reviewed, and how many changed by more than case or punctuation."""
    accepted = [clip for clip in clips if clip.verdict == "accepted"]
    rejected = sum(clip.verdict == "rejected" for clip in clips)
    if not (accepted or rejected):
        return "No clip has been reviewed."
    changes = [Levenshtein.distance(fold(clip.built.text), fold(clip.text)) for clip in accepted]
    share = sum(map(bool, changes)) / (len(accepted) or 1)
    return (
        f"Reviewed {len(accepted) + rejected:,} of {len(clips):,} clips: "
        f"{len(accepted):,} accepted, {rejected:,} rejected. "
        f"Accepted clips with word-level edits: {share:.1%}. Words changed: {sum(changes):,}."
    )


def statistics_table(splits: Mapping[Split, Sequence[Labelled]]) -> str:
    """The paper's Table 2 and two rows more, in Markdown that also reads well in a terminal."""
    columns = {split: _split_statistics(clips) for split, clips in splits.items()}
    rows = [["", *columns], ["-" * 24, *["-------:"] * len(columns)]]
    for name in next(iter(columns.values()), ()):
        rows.append([name, *(figures[name] for figures in columns.values())])
    return "\n".join(
        f"| {name:24} | {' | '.join(f'{cell:>8}' for cell in cells)} |" for name, *cells in rows
    )


def source_seconds(clips: Sequence[Labelled]) -> float:
    return round(sum({clip.call.name: clip.call.seconds for clip in clips}.values()), 2)


def _split_statistics(clips: Sequence[Labelled]) -> dict[str, str]:
    labels = [(clip.call.name, clip.text, clip.dictionary) for clip in clips]
    clear = sum(not clip.built.inaudible for clip in clips)
    return Statistics.of(labels, source_seconds(clips)).cells() | {
        "Flagged clips": f"{sum(bool(clip.doubts) for clip in clips):,}",
        "With no inaudible tag": f"{clear / len(clips):.1%}",
    }
