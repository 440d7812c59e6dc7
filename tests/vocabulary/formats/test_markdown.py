import pytest

from earmark.errors import InputError
from earmark.extraction.documents import document_text
from tests.vocabulary.reading import notes, read, written

BOTH = ["Kessaryn", "Dravonyx Labs"]


@pytest.mark.parametrize(
    "text",
    [
        "# Glossary\n\nNames that we use every day.\n\n- **Kessaryn**\n+ `Dravonyx Labs`",
        "1. _Kessaryn_\n2. [Dravonyx Labs](https://dravonyx.example 'Home')",
        "- [x] Kessaryn[^1]\n- [ ] [[labs|Dravonyx Labs]]\n\n[^1]: Founded in the spring of 2001.",
        "- [Kessaryn][k]\n- **Dravonyx** Labs <!-- new -->\n- ~~Sify~~\n\n[k]: https://k.example",
        "- Kessaryn - the parent company\n- Dravonyx Labs (Research)",
        "- Kessaryn—Parent Company\n- Dravonyx Labs: Research",
        "- **Kessaryn:** the parent company, which\n  owns Sify\n- **Dravonyx Labs** is our lab.",
        "- Kessaryn\n  - the parent company\n- Dravonyx Labs:\n  - Our research arm.",
        "- Companies\n    - Kessaryn\n- Bought in 2020:\n    - Dravonyx Labs",
        "- **Companies:** Kessaryn, Dravonyx Labs",
        "**Companies**\n\n- Kessaryn\n\n**Labs**\n- Dravonyx Labs",
        "- Kessaryn\n\n  The parent company.\n\n- Dravonyx Labs",
        "**Kessaryn**: the parent company\n**Dravonyx Labs** — Research\n\n**Note:** keep sorted",
        "**Kessaryn**\nThe parent company.\n\n**Dravonyx Labs**  \nResearch",
        "**Kessaryn**\n\nThe parent company.\n\n**Dravonyx Labs**\n\nOur research arm.",
        "Kessaryn\n: The parent company\n\nDravonyx Labs\n\n:   Research",
        "# Glossary\n## K\n### Kessaryn\nThe parent company.\n### Dravonyx Labs\nOur research arm.",
        "## Kessaryn\nThe parent company.\n- owns two labs\n\n## Dravonyx Labs\nOur research arm.",
        "<dl>\n<dt>Kessaryn</dt><dd>Parent</dd>\n<dt><b>Dravonyx Labs</b></dt><dd>Lab</dd>\n</dl>",
        "---\ntitle: Names\ntags:\n  - work\n---\n- Kessaryn\n- Dravonyx Labs",
        "# Names\nKessaryn\nDravonyx Labs",
        "Kessaryn: the parent company\nDravonyx Labs: our research arm",
        "```markdown\n- Kessaryn\n- Dravonyx Labs\n```",
        "Our names are all listed below.\n```\nKessaryn\nDravonyx Labs\n```",
        "> - Kessaryn\n> - Dravonyx Labs",
        "- Kessaryn\nDravonyx Labs",
        "• Kessaryn\n• Dravonyx Labs",
        "Term | Meaning\n--- | ---\nKessaryn | parent company\nDravonyx Labs | a \\| b",
        "| # | **Name** | Notes |\n|--:|:-:|-|\n| 1 | **Kessaryn** | x |\n| 2 | `Dravonyx Labs` |",
        "| Meaning | Word |\n|-|-|\n| parent | [Kessaryn](k.md) |\n| lab | Dravonyx Labs |",
        "| Unit | What it does |\n|-|-|\n| Kessaryn | owns |\n| Dravonyx Labs | tests |",
        "| | |\n|-|-|\n| Kessaryn | owns |\n| Dravonyx Labs | tests |",
        "| Term |\n|-|\n| Kessaryn |\n\n- Dravonyx Labs\n\n| Version | Date |\n|-|-|\n| v2 | May |",
        "| Term | Meaning |\n| Kessaryn | parent company |\n| Dravonyx Labs | lab |",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_terms_of_a_markdown_file(text, end):
    assert written(text.replace("\n", end), "a.md") == BOTH


def test_markdown_is_known_in_a_text_file_too():
    text = (
        "## Names\nExane\n- **Sify**: a carrier\n\nTerm | Meaning\n-|-\nKessaryn | parent company"
    )
    assert written(text, "a.txt") == ["Exane", "Sify", "Kessaryn"]


def test_signs_that_belong_to_a_term_stay():
    terms = ["M*A*S*H", "C#", "R&D", "snake_case_name", "401(k)", "3:1", "Re:Zero", "List<T>"]
    terms += ["Mission: Impossible", "Nguyen | win", "Amazon.com, Inc.", "AT&T"]
    assert written("".join(f"- {term}\n" for term in terms), "a.md") == terms


def test_ways_of_saying_a_term():
    text = (
        "- **Nguyen** | win\n- **Siobhán** (pronounced shiv-awn): our lawyer\n\n"
        "| Name | Pronunciation |\n|-|-|\n| Sify | *siffy*<br>sigh fee | sea fee |"
    )
    assert written(text, "a.md") == [
        *("Nguyen | win", "Siobhán | shiv-awn", "Sify | siffy | sigh fee | sea fee")
    ]


def test_what_is_left_out_is_named():
    assert "'Exane'" in notes("Exane\n\n- Sify", "a.md")
    assert "so Unit is taken" in notes("Unit | Does\n-|-\nKessaryn | owns", "a.md")


def test_prose_gives_its_names():
    assert written("# Minutes\n\nWe met Exane in the spring, and it went well.", "a.md") == [
        "Exane"
    ]


def nested(depth):
    return "".join(f"{'  ' * level}- Name{level}\n" for level in range(depth))


def test_items_nested_deep_are_read_or_refused():
    assert written(nested(99), "a.md") == [f"Name{level}" for level in range(99)]
    assert "Name98" in document_text(nested(99).encode(), "a.md")
    with pytest.raises(InputError, match="nested over 100 deep"):
        read(nested(150), "a.md")


def test_several_phrases_under_an_item_are_terms():
    text = "- Finance\n  - cash flow from operations\n  - net debt\n- Exane"
    assert written(text, "a.md") == ["Finance", "cash flow from operations", "net debt", "Exane"]
