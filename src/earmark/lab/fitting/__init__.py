"""Fitting the weights that Earmark ships."""
