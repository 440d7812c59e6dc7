"""The README's examples do what it says."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


@pytest.mark.model
def test_the_commands_print_what_is_shown(run_earmark):
    _, session = blocks("console")
    plain, listed = re.findall(r"\$ earmark (.*)\n(.*)\n", session)
    unaided, helped = (run_earmark(*shlex.split(c), cwd=ROOT).stdout for c, _ in (plain, listed))
    assert helped == f"{listed[1]}\n"
    # Unaided, the model is torn between Dravenick's and Dravernik's, and between labs and Labs, so
    # a processor's rounding decides. Faint noise, which imitates that, changed nothing else in
    # either output in 30 runs.
    torn = re.compile(r"Drave\w+'s [Ll]abs")
    assert torn.split(unaided) == torn.split(f"{plain[1]}\n")


@pytest.mark.model
def test_the_opening_excerpt_is_what_its_command_prints(run_earmark):
    command, shown = blocks("console")[0].removeprefix("$ earmark ").split("\n", 1)
    assert run_earmark(*shlex.split(command), cwd=ROOT).stdout == shown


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
