import codecs
import subprocess
import sys

import pytest

from earmark import Term, Vocabulary
from earmark.errors import InputError
from earmark.vocabulary.adding import ListFile

LEARNT = [Term("Kessaryn", ("Kessarin",)), Term("Zyntara", ("Zintara",))]


def added(path, before, terms=LEARNT):
    """The file after adding, which a second time leaves alone."""
    if before is not None:
        path.write_bytes(before if isinstance(before, bytes) else before.encode())
    ListFile(path).add(terms)
    after = path.read_bytes()
    assert ListFile(path).add(terms) == []
    assert path.read_bytes() == after
    return after if isinstance(before, bytes) else after.decode()


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.txt", None, "Kessaryn | Kessarin\nZyntara | Zintara\n"),
        ("a.csv", None, "term,sounds_like\nKessaryn,Kessarin\nZyntara,Zintara\n"),
        ("a.json", None, '["Kessaryn | Kessarin", "Zyntara | Zintara"]\n'),
        (
            "a.txt",
            "# Kessaryn\r\nKessaryn | kess  \r\n\r\n1. FC Köln\r\n# more below",
            "# Kessaryn\r\nKessaryn | kess | Kessarin  \r\n\r\n1. FC Köln\r\n# more below\r\n"
            "Zyntara | Zintara\r\n",
        ),
        (
            "a.txt",
            '1. "Kessaryn",\n2. "Exane",\n',
            '1. "Kessaryn | Kessarin",\n2. "Exane",\n3. "Zyntara | Zintara",\n',
        ),
        (
            "a.txt",
            "```\nExane\n```\n",
            "```\nExane\nKessaryn | Kessarin\nZyntara | Zintara\n```\n",
        ),
        (
            "a.csv",
            'Note;Term;Sounds like;Weight\n"two\nlines";Kessaryn;kess;2\nx; Exane;;\n',
            'Note;Term;Sounds like;Weight\n"two\nlines";Kessaryn;"kess; Kessarin";2\nx; Exane;;\n'
            ";Zyntara;Zintara;\n",
        ),
        (
            "a.csv",
            '"term","weight"\n"Kessaryn","2"',
            '"term","weight"\n"Kessaryn | Kessarin","2"\n"Zyntara | Zintara",""\n',
        ),
        (
            "a.json",
            '{"terms": [\n  {"term":"Exane"},\n  {"term": "Kessaryn", "weight": 2}\n]}',
            '{"terms": [\n  {"term":"Exane"},\n'
            '  {"term": "Kessaryn", "weight": 2, "sounds_like": ["Kessarin"]},\n'
            '  {"term": "Zyntara", "sounds_like": ["Zintara"]}\n]}',
        ),
        (
            "a.md",
            "# Names\n\n- **Kessaryn**\n- [Exane](https://exane.example)\n- Sify\n\nAsk Ann.\n",
            "# Names\n\n- **Kessaryn** | Kessarin\n- [Exane](https://exane.example)\n- Sify\n"
            "- Zyntara | Zintara\n\nAsk Ann.\n",
        ),
        (
            "a.md",
            "| Term | Sounds like |\n|---|---|\n| Kessaryn | kess |\n\nAsk Ann, or Bo.\n",
            "| Term | Sounds like |\n|---|---|\n| Kessaryn | kess; Kessarin |\n"
            "| Zyntara | Zintara |\n\nAsk Ann, or Bo.\n",
        ),
        (
            "a.yaml",
            "terms:\n  - Kessaryn  # a client\n",
            "terms:\n  - Kessaryn | Kessarin  # a client\n  - Zyntara | Zintara\n",
        ),
        (
            "a.txt",
            "KESSARYN\nDRAVONYX LABS\n",
            "KESSARYN | Kessarin\nDRAVONYX LABS\nZYNTARA | Zintara\n",
        ),
    ],
)
def test_a_list_keeps_its_layout(tmp_path, name, before, after):
    assert added(tmp_path / name, before) == after


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_and_its_encoding(tmp_path, mark, encoding):
    after = added(tmp_path / "a.txt", mark + "Nestlé\r\n".encode(encoding), [Term("Müller")])
    assert after == mark + "Nestlé\r\nMüller\r\n".encode(encoding)


def test_and_its_link_and_mode(tmp_path):
    real = tmp_path / "shared.txt"
    real.touch(0o600)
    (tmp_path / "a.txt").symlink_to(real)
    added(tmp_path / "a.txt", "Exane\n")
    assert (len(Vocabulary.read(real)), real.stat().st_mode & 0o777) == (3, 0o600)


ADDER = """
import pathlib, sys
from earmark import Term
from earmark.vocabulary.adding import ListFile
listed = ListFile(pathlib.Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
for number in range(10):
    listed.add([Term(f"{sys.argv[2]}{number}")])
"""


def test_processes_that_add_at_once_lose_nothing(tmp_path):
    path, pipe = tmp_path / "a.txt", subprocess.PIPE
    runs = [
        subprocess.Popen([sys.executable, "-c", ADDER, path, name], stdin=pipe, stdout=pipe)
        for name in "ABCD"
    ]
    for run in runs:
        run.stdout.readline()
    for run in runs:
        run.stdin.close()
        run.stdout.close()
    assert [run.wait() for run in runs] == [0] * 4
    assert sorted(path.read_text().split()) == [f"{a}{n}" for a in "ABCD" for n in range(10)]
    assert [*tmp_path.iterdir()] == [path]


def test_an_alias_that_the_list_has_another_use_for_is_left_out(tmp_path):
    after = added(tmp_path / "a.txt", "Kessarin\nSyntara | Zintara\n")
    assert after == "Kessarin\nSyntara | Zintara\nKessaryn\nZyntara\n"


@pytest.mark.parametrize(
    ("before", "warning"),
    [
        ("term,sounds_like\nExane,Kessaryn\n", "take it off the entry Exane | Kessaryn"),
        ("term,weight\nKessaryn,0\n", "has the weight 0"),
        ("term\nkessaryn\n", "has kessaryn, where you wrote Kessaryn"),
    ],
)
def test_an_entry_that_works_against_the_fix_is_named(tmp_path, caplog, before, warning):
    added(tmp_path / "a.csv", before)
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("name", "before", "cause"),
    [
        ("a.txt", "Hermès\nL’Oréal\n".encode("cp1252"), "has no ł; save it as UTF-8"),
        ("a.txt", b"Kessaryn:2\nExane:1.5\n", "a list in this layout"),
        ("a.txt", b"Kessaryn\\kess a rin\nExane\n", "a list in this layout"),
        ("a.txt", b"Phrase\tSoundsLike\tIPA\tDisplayAs\nExane\t\t\t\n", "a list in this layout"),
        ("a.csv", b"First name,Last name,Email\nAnn,Lee,a@b.example\n", "a list in this layout"),
        ("a.dic", b"1\nExane/M\n", "this kind of file"),
        ("a.xlsx", b"PK\x03\x04", "this kind of file"),
    ],
)
def test_a_list_that_would_be_spoilt_is_refused(tmp_path, name, before, cause):
    (path := tmp_path / name).write_bytes(before)
    with pytest.raises(InputError, match=cause):
        ListFile(path).add([Term("Michał", ("Mickal",))])
    assert path.read_bytes() == before
