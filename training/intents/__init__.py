"""Train the model of what a person wants."""
