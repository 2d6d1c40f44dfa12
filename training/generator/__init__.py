"""Pre-train the paper's paraphrase generator."""
