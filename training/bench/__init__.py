"""`claimlight bench`: speed and memory, as ratios measured side by side."""
