"""Training and measuring the model of what a person wants."""
