"""Saved results in, a table and a page out. No model is loaded."""

from earmark.lab.report.outputs import report_folder, write_report

__all__ = ["report_folder", "write_report"]
