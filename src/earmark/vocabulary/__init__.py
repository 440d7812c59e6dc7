"""Terms and their files."""

from earmark.vocabulary.term_list import Vocabulary
from earmark.vocabulary.terms import Term

__all__ = ["Term", "Vocabulary"]
