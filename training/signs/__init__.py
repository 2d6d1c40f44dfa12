"""Train and measure the sign tagger."""
