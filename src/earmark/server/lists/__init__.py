"""Lists stored by name: `store.py` keeps them in a folder, and `routes.py` serves them."""
