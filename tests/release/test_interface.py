"""A script or a client that was written against the last release keeps working."""

import re

import pytest

from tests.release import interface
from tests.release.using import LATEST, lost, read

OFFERED = read(LATEST / "interface.json")
TIME = r"(\d\d:\d\d:\d\d[,.])\d{3}"
CUE = re.compile(rf"(?:\d+\n)?{TIME} --> {TIME}\n((?:.+\n){{1,2}})\n")


def without_breaks(answer):
    """The answer, with subtitles cut down to their words, speakers, and first and last second.

    The manual promises no particular breaks or times, and the release's own are against the trade's
    rules: it has a cue of 0.56 s, one of 26 characters a second, and a line that ends in `to`.
    """
    if isinstance(answer, dict):
        return {key: without_breaks(value) for key, value in answer.items()}
    if not (isinstance(answer, str) and (cues := CUE.findall(answer))):
        return answer
    found, speaker = [CUE.sub("", answer), cues[0][0], cues[-1][1]], None
    for *_, text in cues:
        for voice, label, word in re.findall(r"<v (.+?)>|(Speaker \d):|(\S+)", text):
            speaker = voice or label or speaker
            found += [f"{speaker}: {word}"] if word else []
    return "\n".join(found)


@pytest.fixture
def release():
    return LATEST


@pytest.mark.parametrize("name", OFFERED["commands"])
def test_arguments_and_flags(name):
    assert lost(OFFERED["commands"][name], interface.command(name)) == []


@pytest.mark.parametrize("line", OFFERED["command_lines"])
def test_output_and_exit_status(folder, line):
    offered, found = OFFERED["command_lines"][line], interface.command_line(folder, line)
    assert lost(without_breaks(offered), without_breaks(found)) == []


def test_routes(folder):
    assert lost(without_breaks(OFFERED["routes"]), without_breaks(interface.routes(folder))) == []
