"""Fitting the projection in which voices lie apart."""
