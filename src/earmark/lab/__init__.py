"""The paper's datasets, bench and reports, and fitting. Transcribing never imports this."""
