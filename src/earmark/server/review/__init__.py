"""The page of `earmark review`. Its routes are private to the page, and may change with it."""

from earmark.server.review.app import create_app

__all__ = ["create_app"]
