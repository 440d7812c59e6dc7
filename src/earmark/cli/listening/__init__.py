"""The terminal's side of `earmark listen`: its signals, its display and its files."""
