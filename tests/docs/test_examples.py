"""The manual's examples work, and print what it says. A page's examples run in order."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from earmark.audio import Recording
from earmark.audio.samples import SAMPLE_RATE
from earmark.cli.application import app
from earmark.systems.parakeet import Parakeet
from tests.docs.pages import PAGES, ROOT, blocks, earmark_arguments, name_of
from tests.media import media
from tests.release.using import serving

SHOWN_ADDRESS = "127.0.0.1:8000"
# With no list, the model is torn between Dravenick's and Dravernik's, and between labs and Labs, so
# a processor's rounding decides. Faint noise, which imitates that, changed nothing else in 30 runs.
TORN = re.compile(r"Drave\w+'s [Ll]abs")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with the files that the examples take a reader to have."""
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "calls").mkdir()
    shutil.copy(examples / "sample.terms.txt", tmp_path / "terms.txt")
    speech = np.concatenate(list(Recording(examples / "sample.opus").blocks()))[: 4 * SAMPLE_RATE]
    for name in ("call.mp3", "calls/call.mp3"):
        (tmp_path / name).write_bytes(media("mp3", "libmp3lame", speech))
    (tmp_path / "ana.wav").write_bytes(media("wav", "pcm_s16le", speech))
    at_24_khz = np.interp(np.arange(0, len(speech), 2 / 3), np.arange(len(speech)), speech)
    (at_24_khz * 32767).astype("<i2").tofile(tmp_path / "speech.pcm")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path


@pytest.fixture
def loaded_once(parakeet, monkeypatch):
    monkeypatch.setattr(Parakeet, "__init__", lambda self, *_: vars(self).update(vars(parakeet)))


class Reader:
    """Follows a page. A server that the page starts gets a free port, and runs until its end."""

    def __init__(self, stack, capsys):
        self.stack, self.capsys = stack, capsys
        self.names, self.address = {}, None

    def follow(self, block):
        if block.file:
            Path(block.file).write_text(block.text, "utf-8")
        elif block.is_run:
            if SHOWN_ADDRESS in block.text:
                assert self.address, "the page has started no server"
                block = block._replace(text=block.text.replace(SHOWN_ADDRESS, self.address))
            if block.language == "python":
                self.run_python(block.text)
            for words, shown in block.commands():
                printed = self.run_command(words)
                if shown is not None:
                    assert TORN.split(printed) == TORN.split(shown)

    def run_python(self, code):
        self.capsys.readouterr()
        exec(code, self.names)
        printed = self.capsys.readouterr().out.splitlines()
        assert bool(printed) == ("print(" in code)
        if shown := re.findall(r"print\(.*  # (.*)", code):
            assert printed == shown

    def run_command(self, words):
        if words[0] == "curl":
            return subprocess.check_output([*words, "--fail", "--silent"], text=True)
        assert words[0] == "earmark", "mark a block that runs other programs as not run"
        arguments = earmark_arguments(words)
        if arguments[0] == "serve":
            client = self.stack.enter_context(serving(os.curdir, " ".join(arguments)))
            self.address = client.base_url.netloc.decode()
            return ""
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        if ">" in words:
            Path(words[-1]).write_bytes(done.stdout_bytes)
        return done.stdout


@pytest.mark.model
@pytest.mark.usefixtures("folder", "loaded_once")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(each.is_run for each in blocks(page))], ids=name_of
)
def test_the_examples_run_and_print_what_is_shown(page, capsys):
    with ExitStack() as stack:
        reader = Reader(stack, capsys)
        for block in blocks(page):
            reader.follow(block)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(each.excuse for each in blocks(page))], ids=name_of
)
def test_the_examples_that_cannot_run_here_are_well_formed(page):
    commands = typer.main.get_command(app).commands
    for block in blocks(page):
        if block.language == "python":
            compile(block.text, page, "exec")
        for words, _ in block.commands():
            if "earmark" in words:
                name, *arguments = earmark_arguments(words)
                commands[name].make_context(name, arguments)  # Raises if they are wrong.
