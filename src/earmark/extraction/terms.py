"""From a text or a document to a vocabulary: extract, then clean."""

from pathlib import Path
from typing import Literal

from earmark.errors import UsageError
from earmark.extraction.cleanup import clean, distinct
from earmark.extraction.documents import check_length, document_text, read_document
from earmark.extraction.jargon import find_jargon
from earmark.extraction.names import Extractor
from earmark.extraction.offline import find_names
from earmark.files import Warn
from earmark.language.marks import without_surplus_marks


def load_extractor(
    name: Literal["offline", "llm"] = "offline",
    model: str | None = None,
    base_url: str | None = None,
) -> Extractor:
    if name == "llm":
        from earmark.extraction.llm import LlmExtractor

        return LlmExtractor(model, base_url)
    if model or base_url:
        raise UsageError("--llm-model and --llm-url need --extractor llm")
    return find_names


def terms_in_text(text: str, extract: Extractor = find_names, name: str = "the text") -> list[str]:
    """The names in `text`, then its jargon. A person's name is followed by its parts."""
    check_length(text, name)
    text = without_surplus_marks(text)
    names = clean(extract(text), text)
    # The language model's list stays the paper's: people, companies and products.
    jargon = find_jargon(text) if extract is find_names else []
    return distinct([*(term for each in names for term in (each.text, *each.parts)), *jargon])


def terms_in_file(path: Path, extract: Extractor = find_names) -> list[str]:
    return terms_in_text(read_document(path), extract)


def terms_in_document(data: bytes, filename: str, warn: Warn | None = None) -> list[str]:
    return terms_in_text(document_text(data, filename, warn))
