import logging
import sys

import pytest

from earmark import cli


@pytest.fixture
def in_process(tmp_path, monkeypatch, capsys):
    """Runs a command in this process and an empty folder. Gives its status, output and notes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(logging.getLogger("earmark"), "handlers", [])

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["earmark", *arguments])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    yield run
    logging.getLogger("earmark").setLevel(logging.NOTSET)
