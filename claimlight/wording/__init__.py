"""Judge a message by its wording: the classifier, warning signs and highlights."""
