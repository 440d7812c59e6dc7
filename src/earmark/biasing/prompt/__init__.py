"""Giving the terms to a model as a prompt, and undoing the prompt's side effects."""
