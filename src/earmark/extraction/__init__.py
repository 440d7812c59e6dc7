"""Documents in, terms out."""

from earmark.extraction.documents import DOCUMENT_SUFFIXES, MAX_DOCUMENT_BYTES
from earmark.extraction.terms import terms_in_document, terms_in_file, terms_in_text

__all__ = [
    "DOCUMENT_SUFFIXES",
    "MAX_DOCUMENT_BYTES",
    "terms_in_document",
    "terms_in_file",
    "terms_in_text",
]
