"""What the page is told."""

from typing import Any, TypeAlias

from earmark.lab.dataset.workspace import Workspace
from earmark.lab.dataset.workspace.labels import Labelled
from earmark.lab.dataset.workspace.review import Review
from earmark.lab.dataset.workspace.statistics import ReviewCounts

Json: TypeAlias = dict[str, Any]


def queue(review: Review) -> Json:
    name = review.workspace.path.resolve().name.encode(errors="replace").decode()
    return {"name": name, "clips": [_entry(each) for each in review.queue()]}


def clip(shown: Labelled, workspace: Workspace) -> Json:
    built, counts = shown.built, ReviewCounts.of(list(workspace.clips.values()))
    return _entry(shown) | {
        "start": built.start,
        "text": shown.text,
        "built_text": built.text,
        "is_edited": shown.is_edited,
        "doubts": built.doubts,
        "heard": [word._asdict() for word in built.heard],
        "unsaid_terms": shown.unsaid_terms,
        "keywords": shown.keywords,
        "statistics": str(counts),
    }


def _entry(clip: Labelled) -> Json:
    return {
        "key": clip.key,
        "id": clip.id,
        "verdict": clip.verdict,
        "flagged": bool(clip.built.doubts),
        "terms": clip.dictionary,
    }
