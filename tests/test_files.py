import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import EarmarkError
from earmark.files import decode_text, encoding_of, write_atomically


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(path := tmp_path / "a.txt", "old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(EarmarkError, match="cannot write: No space"):
        write_atomically(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.fixture(params=["unnamed drafts", "named drafts"])
def any_platform(request, monkeypatch):
    if request.param == "named drafts":
        monkeypatch.setattr(sys, "platform", "darwin")


@pytest.mark.usefixtures("any_platform")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    (path := tmp_path / "a.txt").touch()
    path.chmod(mode)
    write_atomically(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)


@pytest.mark.usefixtures("any_platform")
def test_a_new_file_has_the_usual_mode(tmp_path):
    (usual := tmp_path / "usual").touch()
    write_atomically(path := tmp_path / "a.txt", "new")
    assert path.stat().st_mode == usual.stat().st_mode


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(tmp_path, exists):
    (link := tmp_path / "a.txt").symlink_to(real := tmp_path / "shared" / "b.txt")
    if exists:
        write_atomically(real, "old")
    write_atomically(link, "new")
    assert link.is_symlink()
    assert real.read_text() == "new"


def test_a_link_to_itself_is_refused(tmp_path):
    (link := tmp_path / "a.txt").symlink_to(link)
    with pytest.raises(EarmarkError, match="cannot write"):
        write_atomically(link, "new")
    assert link.is_symlink()


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "a.txt")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(pipe, "new")
        assert reader.read() == "new"
    assert pipe.is_fifo()


def test_a_read_only_file_is_refused(tmp_path, monkeypatch):
    write_atomically(path := tmp_path / "a.txt", "old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write to anything.
    with pytest.raises(EarmarkError, match="read-only"):
        write_atomically(path, "new")
    assert path.read_text() == "old"


def started(program, *arguments):
    imports = "import os, sys, time, pathlib; from earmark.files import *\n"
    path = "path = pathlib.Path(sys.argv[1])\n"
    return subprocess.Popen([sys.executable, "-c", imports + path + program, *arguments])


def test_a_kill_during_a_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_atomically(path := tmp_path / "a.txt", "old")
    program = "os.fsync = lambda _: os.kill(os.getpid(), 9); write_atomically(path, 'new')"
    assert started(program, path).wait() == -9
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_an_abandoned_draft_is_removed_and_one_under_way_is_not(tmp_path):
    abandoned, under_way, other = (tmp_path / f".{n}.part" for n in ("a" * 32, "b" * 32, "mine"))
    for each in abandoned, under_way, other:
        each.touch()
    for each in abandoned, other:
        os.utime(each, (0, 0))
    write_atomically(path := tmp_path / "a.txt", "new")
    assert set(tmp_path.iterdir()) == {under_way, other, path}


def test_processes_that_hold_the_lock_lose_no_change_and_leave_no_file(tmp_path):
    write_atomically(path := tmp_path / "a.txt", "")
    program = """for _ in range(10):
        with locked(path):
            old = path.read_text(); time.sleep(0.002); write_atomically(path, old + sys.argv[2])"""
    assert [each.wait() for each in [started(program, path, name) for name in "abcd"]] == [0] * 4
    assert sorted(path.read_text()) == sorted("abcd" * 10)
    assert list(tmp_path.iterdir()) == [path]


NAMES = ["Nestlé", "Zürich", "L’Oréal", "Škoda", "SOCIÉTÉ", "Peña", "ÉDF", "XéZ", "R&D", "3M"]


@given(
    st.lists(st.sampled_from([*NAMES, "Ørsted", "上海", "😀", "x" * 99]), max_size=6),
    st.sampled_from([("", "utf-8"), *(("\ufeff", f"utf-{n}") for n in ("8", "16-le", "16-be"))]),
)
def test_unicode_is_read_and_written_back_as_it_is(names, form):
    text, (mark, encoding) = "\r\n".join(names), form
    data = (mark + text).encode(encoding)
    assert decode_text(data, "a.txt", pytest.fail) == text
    assert (mark + text).encode(encoding_of(data, "a.txt")) == data


@pytest.mark.parametrize("plain_names", [1, 3000])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Michał Wiśniewski", "Bożena Dąbrowska"]),
        ("cp1250", ["Jiří Dvořák", "Kateřina Černá"]),
        ("cp1251", ["Игорь Смирнов", "Сбербанк"]),
        ("cp1252", ["Nestlé", "L’Oréal", "François Müller"]),
        ("cp1253", ["Ελένη Νικολάου"]),
        ("cp1254", ["Çağrı Yılmaz", "Şebnem Doğan"]),
        ("cp1257", ["Jānis Bērziņš", "Rūta Kazlauskienė"]),
    ],
)
def test_any_other_encoding_is_guessed_and_the_guess_shown(caplog, encoding, names, plain_names):
    text = "\r\n".join(["Exane"] * plain_names + names)
    assert decode_text(text.encode(encoding), "a.txt") == text
    assert f"is assumed, which gives '{names[0]}'; if that is wrong, save it as" in caplog.text


@pytest.mark.parametrize("text", ["OTTO Müller", "GIF89a é", "%PDF-1.4 é", "a\x1b[1m", "+AGE-"])
def test_utf8_that_opens_like_another_kind_of_file(text):
    assert decode_text(text.encode(), "a.txt") == text


@given(st.text().map("a{}".format))
def test_valid_utf8_is_always_read_as_utf8(text):
    assert decode_text(text.encode(), "a.txt") == text
