"""The three ways to apply a list: Earmark's search, the CTC word spotter and the prompt."""
