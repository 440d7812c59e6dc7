"""A transcript in the shapes that OpenAI's clients read."""

import json
import re
import zlib
from dataclasses import asdict
from itertools import count, product
from string import ascii_uppercase
from typing import Any

from starlette.responses import Response

from earmark.language.codes import primary_code
from earmark.language.european import UNKNOWN
from earmark.language.identification import language_for
from earmark.server.fields import Fields
from earmark.server.language_names import NAMES
from earmark.server.logprobs import logprobs
from earmark.server.refusals import RefusalError
from earmark.transcript import Segment, Transcript, formats
from earmark.transcript.formats.spans import timed_segments
from earmark.transcript.timed_text import text_words


def reply(transcript: Transcript, fields: Fields) -> Response:
    warnings = _warnings(transcript, fields)
    # Text and subtitles have no room for these, and their loss should not go unnoticed.
    headers = {
        "Earmark-Skipped-Terms": str(len(transcript.skipped_terms)),
        "Earmark-Warnings": str(len(warnings)),
    }
    match fields.response_format:
        case "text":
            in_paragraphs = transcript.speakers or transcript.style == "readable"
            text = formats.render(transcript, "txt") if in_paragraphs else f"{transcript.text}\n"
            return Response(text, headers=headers, media_type="text/plain")
        case "srt" | "vtt" as format:
            _require_times(transcript, {"segment"})
            media_type = "text/vtt" if format == "vtt" else "text/plain"
            return Response(formats.render(transcript, format), 200, headers, media_type)
    return json_response(json_body(transcript, fields), headers)


def json_body(transcript: Transcript, fields: Fields) -> dict[str, Any]:
    stored, segments = formats.to_dict(transcript), _segments(transcript)
    body = {
        "text": transcript.text,
        "usage": {"type": "duration", "seconds": transcript.duration},
        "languages": languages(transcript.language),
        "mentions": stored["mentions"],
        "corrections": stored["corrections"],
        "suggestions": stored["suggestions"],
        "skipped_terms": stored["skipped_terms"],
        "warnings": _warnings(transcript, fields),
    }
    if fields.wants_logprobs:
        body["logprobs"] = _logprobs(transcript)
    if fields.response_format == "verbose_json":
        _require_times(transcript, fields.wants_times)
        body |= {
            "task": "transcribe",
            "language": fields.options.language or _language_name(transcript),
            "duration": transcript.duration,
            "words": stored["words"] and [{"word": w.pop("text"), **w} for w in stored["words"]],
            "segments": None if segments is None else [_verbose(*s) for s in enumerate(segments)],
            "prompt_terms": fields.prompt_terms,
        }
    elif fields.response_format == "diarized_json":
        if transcript.text.strip() and not transcript.speakers:
            raise RefusalError(
                f"{transcript.system} gives no speakers; ask for json or text",
                param="response_format",
                code="unsupported",
            )
        known = {voice.name for voice in fields.options.voices}
        body |= {
            "task": "transcribe",
            "duration": transcript.duration,
            "segments": _diarized(segments or [], known),
        }
    elif transcript.speakers:
        body["segments"] = [asdict(each) for each in segments or ()]
    return body


def languages(code: str | None) -> list[dict[str, str]]:
    """OpenAI's `languages`, which is empty if the language cannot be told."""
    return [{"code": primary_code(code)}] if code else []


def json_response(body: object, headers: dict[str, str] | None = None) -> Response:
    # A user's own system may time its words in numpy's floats.
    return Response(json.dumps(body, default=float), 200, headers, "application/json")


def _warnings(transcript: Transcript, fields: Fields) -> list[str]:
    warnings = fields.warnings + transcript.warnings
    if fields.wants_logprobs and _logprobs(transcript) is None:
        warnings.append(f"logprobs: {transcript.system} gives no confidence for its words")
    return warnings


def _logprobs(transcript: Transcript) -> list[dict[str, object]] | None:
    if transcript.text.strip() and not transcript.words:
        return None
    return logprobs(text_words(transcript))


def _language_name(transcript: Transcript) -> str:
    """OpenAI's name for the language. For a text too short to tell, it is the one assumed."""
    code = transcript.language or language_for(transcript.text).code
    return "unknown" if code == UNKNOWN else NAMES.get(primary_code(code), code)


def _require_times(transcript: Transcript, kinds: set[str]) -> None:
    has = {"word": transcript.words, "segment": transcript.words or transcript.segments}
    for kind in sorted(kinds):
        if transcript.text.strip() and not has[kind]:
            raise RefusalError(
                f"{transcript.system} gives no {kind} times; ask for json or text",
                param="response_format",
                code="unsupported",
            )


def _segments(transcript: Transcript) -> list[Segment] | None:
    if transcript.segments is None and transcript.words is None:
        return None
    return timed_segments(transcript, "json") if transcript.segments or transcript.words else []


def _diarized(segments: list[Segment], known: set[str]) -> list[dict[str, Any]]:
    """OpenAI's clients expect A, B and so on for the speakers who have no name."""
    labels = dict.fromkeys(each.speaker for each in segments)
    names = {label for label in labels if label and not re.fullmatch(r"Speaker \d+", label)} | known
    letters = ("".join(each) for n in count(1) for each in product(ascii_uppercase, repeat=n))
    free = (letter for letter in letters if letter not in names)
    shown = {label: label if label in names else next(free) for label in labels}
    return [
        {
            "type": "transcript.text.segment",
            "id": f"seg_{number}",
            "start": each.start,
            "end": each.end,
            "text": each.text,
            "speaker": shown[each.speaker],
        }
        for number, each in enumerate(segments)
    ]


def _verbose(number: int, segment: Segment) -> dict[str, Any]:
    text = segment.text.encode(errors="replace")
    return {
        "id": number,
        "start": segment.start,
        "end": segment.end,
        # Whisper's segments open with a space, and clients join them with nothing between.
        "text": f" {segment.text}",
        "speaker": segment.speaker,
        "compression_ratio": round(len(text) / len(zlib.compress(text)), 3),
        # Typed clients require Whisper's internals. These values pass every filter on them.
        "seek": 0,
        "tokens": [],
        "temperature": 0.0,
        "avg_logprob": 0.0,
        "no_speech_prob": 0.0,
    }
