"""The pages' links work on a git host, and the generated pages are those of today's code."""

import re

import pytest

import earmark
from docs.tools import reference
from docs.tools.hooks import on_page_markdown
from tests.docs.pages import PAGES, name_of


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_between_pages_leads_to_a_file_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_generated_references_are_up_to_date():
    for path, text in reference.pages().items():
        assert path.read_text("utf-8") == text, "run: python -m docs.tools.reference"


def test_the_python_reference_has_every_exported_name():
    assert set(earmark.__all__) <= {each.__name__ for each in reference.PUBLIC}


def test_the_site_drops_the_escape_of_a_bar_only_in_a_tables_code():
    page = "| `a \\| b` | c \\| d |\n`e \\| f`"
    assert on_page_markdown(page) == "| `a | b` | c \\| d |\n`e \\| f`"
