"""Train the matcher and the stance model, and fit their thresholds."""
