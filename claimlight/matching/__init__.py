"""Finding the fact-checks that a message is about, and the side that it takes on each."""
