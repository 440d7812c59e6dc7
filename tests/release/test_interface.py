"""A script or a client that was written against the release keeps working."""

import pytest

from tests.release import interface
from tests.release.using import RELEASE, lost, read

OFFERED = read(RELEASE / "interface.json")


@pytest.mark.parametrize("name", OFFERED["commands"])
def test_arguments_and_flags(name):
    assert lost(OFFERED["commands"][name], interface.command(name)) == []


@pytest.mark.parametrize("line", OFFERED["command_lines"])
def test_output_and_exit_status(folder, line):
    assert lost(OFFERED["command_lines"][line], interface.command_line(folder, line)) == []


def test_routes(folder):
    # A corrected result: the release could not tell a language that was not given.
    corrected = "/POST response_format=verbose_json/body/language was 'unknown', and is 'english'"
    assert lost(OFFERED["routes"], interface.routes(folder)) == [corrected]
