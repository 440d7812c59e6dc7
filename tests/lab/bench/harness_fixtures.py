import sys

import pytest

from earmark.cli import main
from earmark.systems import SYSTEMS
from tests.lab.bench import fakes
from tests.lab.dataset.samples import write_parquet


@pytest.fixture
def earmark_here(tmp_path, monkeypatch, capsys):
    """Run a command in this process, beside `clips.parquet`, with the fake systems registered."""
    monkeypatch.setitem(sys.modules, "earmark.systems.fakes", fakes)
    monkeypatch.setitem(SYSTEMS, "local", "fakes:LocalSystem")
    monkeypatch.setitem(SYSTEMS, "hosted", "fakes:Hosted")
    monkeypatch.setattr(fakes.Local, "encoded", [])
    monkeypatch.setattr(fakes.Local, "failing", set())
    monkeypatch.setattr(fakes.Local, "languages", set())
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    write_parquet(tmp_path / "clips.parquet")

    def run(command):
        monkeypatch.setattr(sys, "argv", ["earmark", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    return run
