"""The manual's pages, and the examples on them.

A comment on the line above a block, which readers do not see, says how the tests treat it:
`<!-- not run: REASON -->`, or `<!-- file: NAME -->` for a file that later examples read.
"""

import re
import shlex
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]

_BLOCK = re.compile(
    r"^(?:<!-- (?:not run: (?P<excuse>.+)|file: (?P<file>.+)) -->\n)?"
    r"```(?P<language>\w*)\n(?P<text>(?s:.*?))^```$",
    re.MULTILINE,
)


class Block(NamedTuple):
    language: str
    text: str
    file: str | None
    excuse: str | None

    @property
    def is_run(self):
        return self.language in ("python", "sh", "console") and not (self.file or self.excuse)

    def commands(self):
        """Each command's words, and the output that a `console` block shows for it."""
        text = self.text.replace("\\\n", "")
        if self.language == "console":
            steps = [step.split("\n", 1) for step in re.split(r"^\$ ", text, flags=re.M)[1:]]
        else:
            steps = [(line, None) for line in text.splitlines() if self.language == "sh"]
        split = [(shlex.split(line, comments=True), shown) for line, shown in steps]
        return [(words, shown) for words, shown in split if words]


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(page):
    return [Block(**found.groupdict()) for found in _BLOCK.finditer(page.read_text("utf-8"))]


def earmark_arguments(words):
    """What a shell would pass to `earmark`, which may be the last command of a pipeline."""
    return list(takewhile(lambda word: word != ">", words[words.index("earmark") + 1 :]))
