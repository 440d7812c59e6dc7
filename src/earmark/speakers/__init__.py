"""Voices from encoder frames, and who said each word."""
