"""Open a picture, read its text, and mark the suspect words on it."""
