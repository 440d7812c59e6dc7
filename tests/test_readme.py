"""The README's examples do what it says."""

import re
import shlex
from pathlib import Path

import pytest

from earmark.language.text import letters

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


@pytest.mark.model
def test_the_commands_print_what_is_shown(run_earmark):
    [session] = blocks("console")
    plain, listed = re.findall(r"\$ earmark (.*)\n(.*)\n", session)
    unaided, helped = (run_earmark(*shlex.split(c), cwd=ROOT).stdout for c, _ in (plain, listed))
    # Commas, capitals and misspellings depend on the processor's rounding.
    assert letters(helped) == letters(listed[1])
    assert letters(unaided).startswith(letters(plain[1])[:20])
    assert "Dravonyx" not in unaided


@pytest.mark.model
def test_the_python_prints_what_its_comments_say(capsys, monkeypatch):
    [code] = blocks("python")
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_between_pages_leads_to_a_file_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
