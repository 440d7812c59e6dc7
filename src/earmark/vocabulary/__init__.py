"""Terms, lists of them, and the files that hold lists.

`reader.py` picks one of `formats/`, which turns the file into tables or lines. Whatever the format,
`tables.py` finds the terms in a table and `lines.py` those in lines. `term_list.py` makes a
`Vocabulary` of them.
"""

from earmark.vocabulary.term_list import Vocabulary
from earmark.vocabulary.terms import Term

__all__ = ["Term", "Vocabulary"]
