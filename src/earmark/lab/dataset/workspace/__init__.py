"""The output folder of `earmark build`: the clips, a review's edits, and the exported dataset."""

from earmark.lab.dataset.workspace.folder import Workspace

__all__ = ["Workspace"]
