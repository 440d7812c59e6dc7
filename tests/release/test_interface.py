"""A script or a client that was written against the last release keeps working."""

import pytest

from tests.release import interface
from tests.release.using import LATEST, lost, read

OFFERED = read(LATEST / "interface.json")


@pytest.fixture
def release():
    return LATEST


@pytest.mark.parametrize("name", OFFERED["commands"])
def test_arguments_and_flags(name):
    assert lost(OFFERED["commands"][name], interface.command(name)) == []


@pytest.mark.parametrize("line", OFFERED["command_lines"])
def test_output_and_exit_status(folder, line):
    assert lost(OFFERED["command_lines"][line], interface.command_line(folder, line)) == []


def test_routes(folder):
    assert lost(OFFERED["routes"], interface.routes(folder)) == []
