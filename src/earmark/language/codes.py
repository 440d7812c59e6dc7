"""Language codes, and the script that each language is written in."""

import re

# The languages of Parakeet TDT 0.6B v3. Scripts are named as in Unicode's character names.
SCRIPTS = {
    **dict.fromkeys(
        "cs da de en es et fi fr hr hu it lt lv mt nl pl pt ro sk sl sv".split(), "LATIN"
    ),
    **dict.fromkeys(("bg", "ru", "uk"), "CYRILLIC"),
    "el": "GREEK",
}


def primary_code(tag: str) -> str:
    """`en` for `en-GB` or `EN`."""
    return re.split("[-_]", tag.strip().lower())[0]
