"""The paper's CTC-WS: spot terms in a CTC model's output, and merge them into a transcript."""
