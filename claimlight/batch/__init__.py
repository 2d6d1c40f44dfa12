"""Check every message in a file."""
