"""The one pipeline: audio is pushed into a `Session`, and final words come out."""
