"""A built set's folder: the clips as built, the review's edits, and the files made from both."""

from earmark.lab.dataset.workspace.folder import Workspace

__all__ = ["Workspace"]
