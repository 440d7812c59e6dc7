"""Known speakers as OpenAI's clients send them: names, and a data URL of each one's voice."""

import binascii
import io
import re
from base64 import b64decode

import numpy as np

from earmark.audio import Recording, Samples
from earmark.errors import InputError
from earmark.server.forms import REFERENCES
from earmark.server.refusals import RefusalError

NAMES = "known_speaker_names"
# OpenAI takes 4 speakers of 10 s each. Decoded samples wait in memory: at these limits, 31 MB.
MAX_KNOWN_SPEAKERS = 16
MAX_REFERENCE_SECONDS = 30
_MAX_NAME_CHARACTERS = 100
_DATA_URL = re.compile(r"data:.{0,200}?;base64,", re.IGNORECASE)


def read_known_speakers(names: list[str], references: list[str]) -> dict[str, Samples]:
    """Each name's voice, at 16 kHz."""
    if not any([*names, *references]):
        return {}
    if len(names) != len(references):
        raise RefusalError(
            f"{NAMES}[] has {len(names)} and {REFERENCES}[] has {len(references)}; "
            "give one reference for each name",
            param=NAMES if len(names) < len(references) else REFERENCES,
        )
    if len(names) > MAX_KNOWN_SPEAKERS:
        message = f"{len(names)} known speakers; the limit is {MAX_KNOWN_SPEAKERS}"
        raise RefusalError(message, param=NAMES)
    for name in names:
        if not 0 < len(name) <= _MAX_NAME_CHARACTERS:
            message = f"a known speaker's name has 1 to {_MAX_NAME_CHARACTERS} characters"
            raise RefusalError(f"{message}, not {len(name)}", param=NAMES)
        if names.count(name) > 1:
            raise RefusalError(f"the known speaker {name!r} is given twice", param=NAMES)
    try:
        return {
            name: _samples(url, f"the reference of {name!r}")
            for name, url in zip(names, references, strict=True)
        }
    except InputError as error:
        raise RefusalError(str(error), param=REFERENCES) from None


def _samples(url: str, what: str) -> Samples:
    recording, blocks = Recording(io.BytesIO(_content(url, what)), name=what), []
    # A small file may hold hours, so its length is checked as it is decoded.
    for block in recording.blocks():
        # A codec pads the end, by up to a tenth of a second.
        if recording.seconds_read > MAX_REFERENCE_SECONDS + 0.2:
            raise InputError(f"{what}: longer than {MAX_REFERENCE_SECONDS} s, which is the limit")
        blocks.append(block)
    return np.concatenate(blocks)


def _content(url: str, what: str) -> bytes:
    """`urllib` reads data URLs too, but would open any other kind, and passes over bad base64."""
    if not (head := _DATA_URL.match(url)):
        raise InputError(
            f"{what}: not a data URL of the form data:audio/wav;base64,...; nothing is fetched"
        )
    # The `base64` command wraps its lines, and some encoders leave out the padding.
    content = url[head.end() :].encode().translate(None, b" \t\r\n").rstrip(b"=")
    try:
        return b64decode(content + b"=" * (-len(content) % 4), validate=True)
    except binascii.Error:
        raise InputError(f"{what}: not valid base64") from None
