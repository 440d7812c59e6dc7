"""Lists stored by name.

`folder.py` reads and writes their files, `store.py` makes vocabularies of them, and `routes.py`
has the routes under `/v1/vocabularies`.
"""
