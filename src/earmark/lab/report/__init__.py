"""Tables, figures and an HTML page from saved benchmark results. No model is loaded."""

from earmark.lab.report.outputs import check_figures_folder, report_folder, write_report

__all__ = ["check_figures_folder", "report_folder", "write_report"]
