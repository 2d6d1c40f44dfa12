"""Store, import and export fact-checks."""
