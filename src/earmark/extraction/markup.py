"""The text that a reader of an HTML or Markdown page sees."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from earmark.errors import InputError, check_cancelled

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_MARKDOWN_DEPTH = 100
# Some of markdown-it's rules for emphasis and links take time quadratic in a paragraph's length.
_LONGEST_STYLED = 2_000
# As in a browser, a comment, script, tag or quoted value that is never closed runs to the end.
# Python's own HTMLParser starts again from each `<` instead, which takes quadratic time.
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1[^>]*+>?|\Z)|<[!?][^>]*+>?"
    r"""|<(?P<end>/?)(?P<name>[a-z][^\s/>]*+)(?P<rest>(?:=\s*+(?:"[^"]*+"?|'[^']*+'?)|[^>])*+)>?""",
    re.DOTALL | re.IGNORECASE,
)
_ALT = re.compile(r"""\salt\s*+=\s*+(?:"([^"]*)|'([^']*)|(\S*))""", re.IGNORECASE)
_UNSEEN = frozenset({"template", "svg", "math"})
_INLINE = frozenset(
    "a abbr b bdi cite code dfn em font i kbd mark q s samp small span strong sub time tt u var "
    "wbr".split()
)
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=\w+:)(?:.*\n){1,50}?---\r?\n")
# Of a block of code, people say the commands. The rest is identifiers, which they do not.
_COMMAND = re.compile(
    r"^[ \t]*+(?:\$ )?(?:sudo )?([a-z][a-z\d-]++)(?= ++[-\w./\"'])(?!.*[=({;])", re.M
)


def markdown_text(text: str, name: str) -> str:
    text = _FRONT_MATTER.sub(lambda found: re.sub(r"(?m)^\w+:", "\n", found[0]), text)
    links: dict[str, Any] = {}
    tokens = markdown_blocks(text, links, name)
    for token in tokens:
        if token.type == "inline":
            token.children = markdown_line(token.content, links)
    parser = _parser(inline=True)
    return html_text(parser.renderer.render(tokens, parser.options, links))


def markdown_blocks(text: str, links: dict[str, Any], name: str) -> "list[Token]":
    """Markdown's block tokens, with inline markup unparsed. Link definitions go into `links`."""
    tokens = _parser(inline=False).parse(text, links)
    # The parser drops what lies deeper, and says nothing.
    if any(token.level > 2 * MAX_MARKDOWN_DEPTH for token in tokens):
        raise InputError(f"{name}: nested over {MAX_MARKDOWN_DEPTH} deep, which is the limit")
    return tokens


def markdown_line(text: str, links: dict[str, Any]) -> "list[Token]":
    """The text, emphasis and links of a line or paragraph. A long one is parsed in parts."""
    tokens: list[Token] = []
    for part in re.findall(rf"(?s).{{1,{_LONGEST_STYLED}}}(?:\s|\Z)|.{{{_LONGEST_STYLED}}}", text):
        check_cancelled()
        tokens += _parser(inline=True).parseInline(part, links)[0].children or ()
    return tokens


@cache
def _parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Slow to import.

    if inline:
        return MarkdownIt("commonmark", {"maxNesting": 5}).enable("strikethrough")
    # A list and its item are a level each.
    deep = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_MARKDOWN_DEPTH + 4})
    return deep.enable("table").disable("inline")


def html_text(text: str) -> str:
    """A line for each heading, paragraph, item and cell."""
    lines = (" ".join(line.split()) for line in "".join(_shown(text)).split("\n"))
    # A blank line keeps a long heading from being taken for a wrapped sentence.
    return "\n\n".join(filter(None, lines))


def _shown(page: str) -> Iterator[str]:
    unseen: str | None = None
    code: list[str] | None = None
    done = 0
    for tag in _TAG.finditer(page):
        check_cancelled()
        text, done = "" if unseen else html.unescape(page[done : tag.start()]), tag.end()
        name = (tag["name"] or "").lower()
        if code is None:
            yield text.replace("\n", " ")
        else:
            code.append(text)
        if unseen:
            unseen = None if tag["end"] and name == unseen else unseen
        elif name in _UNSEEN and not (tag["end"] or tag["rest"].endswith("/")):
            unseen = name
        elif name == "pre":
            yield f"\n{_said_in(''.join(code or ()))}\n"
            code = None if tag["end"] else []
        elif name == "img" and (alt := _ALT.search(tag["rest"])):
            yield f"\n{html.unescape(''.join(alt.groups('')))}\n"
        elif name and name not in _INLINE:
            yield " " if name == "sup" else "\n"
    rest = "" if unseen else html.unescape(page[done:])
    yield rest.replace("\n", " ") if code is None else _said_in("".join([*code, rest]))


def _said_in(block: str) -> str:
    """What people might say of a `<pre>` block: all of it if it is prose, else its commands."""
    sentences = len(re.findall(r"[a-z]{2}[.?!](?:\s+[A-Z]|\s*\Z)", block))
    is_prose = sentences > len(re.findall(r"[={}]|\(\)|--[a-z]", block))
    return block if is_prose else "\n".join(_COMMAND.findall(block))
