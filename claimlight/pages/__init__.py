"""Checks as HTML that needs no script: the shared page, and the report of a file."""
