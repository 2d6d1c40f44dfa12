"""Train the sign tagger, and fit its thresholds."""
