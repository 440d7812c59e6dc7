"""Make MkDocs show a page as a git host does."""

import re


def on_page_markdown(markdown: str, **_: object) -> str:
    """In code in a table, a git host needs `|` to be escaped, and MkDocs would show the escape."""

    def unescaped(row: re.Match[str]) -> str:
        return re.sub("`[^`]*`", lambda code: code[0].replace(r"\|", "|"), row[0])

    return re.sub(r"^\|.*", unescaped, markdown, flags=re.MULTILINE)
