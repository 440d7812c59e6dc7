"""Decoding with no list: tokens, greedy search and retries. Nothing here loads a model."""
