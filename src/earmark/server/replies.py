"""A transcript in the shapes that OpenAI's clients read."""

import json
import zlib
from typing import Any

from starlette.responses import Response

from earmark.server.fields import Fields
from earmark.server.refusals import RefusalError
from earmark.server.work import Result
from earmark.transcript import Segment, Transcript, formats, segment


def reply(result: Result, fields: Fields) -> Response:
    transcript = result.transcript
    # Text and subtitles have no room for these, and their loss should not go unnoticed.
    headers = {
        "Earmark-Skipped-Terms": str(len(transcript.skipped_terms)),
        "Earmark-Warnings": str(len(result.warnings)),
    }
    match fields.response_format:
        case "text":
            return Response(f"{transcript.text}\n", headers=headers, media_type="text/plain")
        case "srt" | "vtt" as format:
            _require_times(transcript, {"segment"})
            media_type = "text/vtt" if format == "vtt" else "text/plain"
            return Response(formats.render(transcript, format), 200, headers, media_type)
    stored = formats.to_dict(transcript)
    body = {
        "text": transcript.text,
        "usage": {"type": "duration", "seconds": transcript.duration},
        "corrections": stored["corrections"],
        "suggestions": stored["suggestions"],
        "skipped_terms": stored["skipped_terms"],
        "warnings": result.warnings,
    }
    if fields.response_format == "verbose_json":
        _require_times(transcript, fields.wants_times)
        body |= {
            "task": "transcribe",
            "language": transcript.language or "unknown",
            "duration": transcript.duration,
            "words": stored["words"] and [{"word": w.pop("text"), **w} for w in stored["words"]],
            "segments": _segments(transcript),
            "prompt_terms": fields.prompt_terms,
        }
    return json_response(body, headers)


def json_response(body: object, headers: dict[str, str] | None = None) -> Response:
    # A user's own system may time its words in numpy's floats.
    return Response(json.dumps(body, default=float), 200, headers, "application/json")


def _require_times(transcript: Transcript, kinds: set[str]) -> None:
    has = {"word": transcript.words, "segment": transcript.words or transcript.segments}
    for kind in sorted(kinds):
        if transcript.text.strip() and not has[kind]:
            raise RefusalError(
                f"{transcript.system} gives no {kind} times; ask for json or text",
                param="response_format",
                code="unsupported",
            )


def _segments(transcript: Transcript) -> list[dict[str, Any]] | None:
    if transcript.segments is None and transcript.words is None:
        return None
    segments = transcript.segments or segment(transcript.words or [])
    return [_segment(number, each) for number, each in enumerate(segments)]


def _segment(number: int, segment: Segment) -> dict[str, Any]:
    text = segment.text.encode(errors="replace")
    return {
        "id": number,
        "start": segment.start,
        "end": segment.end,
        # Whisper's segments open with a space, and clients join them with nothing between.
        "text": f" {segment.text}",
        "compression_ratio": round(len(text) / len(zlib.compress(text)), 3),
        # Typed clients require Whisper's internals. These values pass every filter on them.
        "seek": 0,
        "tokens": [],
        "temperature": 0.0,
        "avg_logprob": 0.0,
        "no_speech_prob": 0.0,
    }
