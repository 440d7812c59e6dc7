"""Terms, lists of them, and the files that hold lists.

`reader.py` picks the format. `delimited`, `workbooks`, `markdown` and `structured` turn it into
tables or items (`cells.py`). `tables` and `columns` read the tables, and `lines` the items.
"""

from earmark.vocabulary.term_list import Vocabulary
from earmark.vocabulary.terms import Term

__all__ = ["Term", "Vocabulary"]
