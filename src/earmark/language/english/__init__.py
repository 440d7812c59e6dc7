"""English. `language.py` offers these modules through the `Language` protocol."""
