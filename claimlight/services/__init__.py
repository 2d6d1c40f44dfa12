"""What the parts of a running server share: its settings, its stores and its limits."""
