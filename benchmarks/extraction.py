"""Recall and list size of the offline extractor: `python -m benchmarks.extraction DATA [ID...]`.

DATA holds `earnings22/ID.nlp` and `documents/ID*.pdf`, each beside `ID.terms.txt`. Those lists are
incomplete, so they measure recall, and the size of a list stands in for its precision.
"""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from earmark.extraction import terms_in_text
from earmark.extraction.documents import read_document


@dataclass(frozen=True)
class Result:
    name: str
    present: set[str]
    """The listed terms that are in the text."""
    found: set[str]
    words: int
    """Distinct words in the extracted list."""


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def contains(text: str, term: str) -> bool:
    return f" {' '.join(words(term))} " in f" {' '.join(words(text))} "


def capitalised_words(text: str) -> list[str]:
    """The baseline: every stretch of capitalised words that does not open a sentence."""
    return re.findall(r"(?<=[\w,] )[A-Z]\w+(?: [A-Z]\w+)*", text)


def measure(path: Path, extract: Callable[[str], list[str]] = terms_in_text) -> Result:
    listed = path.with_name(f"{path.stem.partition('_')[0]}.terms.txt").read_text("utf-8")
    text = read_document(path)
    entries = extract(text)
    present = {term for term in listed.splitlines() if contains(text, term)}
    found = {term for term in present if any(contains(entry, term) for entry in entries)}
    return Result(path.name, present, found, len({w for entry in entries for w in words(entry)}))


def show(results: Sequence[Result]) -> None:
    for result in results:
        missed = ", ".join(sorted(result.present - result.found))
        counts = f"{len(result.found):3}/{len(result.present):<3} terms {result.words:4} words"
        print(f"{result.name:16}{counts}  {missed and 'missed: '}{missed}")
    found = sum(len(result.found) for result in results)
    present = sum(len(result.present) for result in results)
    mean = sum(result.words for result in results) / len(results)
    print(f"recall {found}/{present} = {found / present:.3f}, {mean:.1f} words on average\n")


def main(data: str, *ids: str) -> None:
    for pattern in ("earnings22/*.nlp", "documents/*.pdf"):
        paths = sorted(Path(data).glob(pattern))
        if chosen := [path for path in paths if path.stem.startswith(ids or "")]:
            for extract in (terms_in_text, capitalised_words):
                print(extract.__name__)
                show([measure(path, extract) for path in chosen])


if __name__ == "__main__":
    main(*sys.argv[1:])
