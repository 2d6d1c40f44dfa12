"""Training and measuring the matcher and the stance model."""
