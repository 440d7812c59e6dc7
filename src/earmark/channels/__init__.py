"""Channels that carry different speech: detect the sides, split them, merge their text."""
