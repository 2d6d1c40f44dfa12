"""Follow publishers: what is subscribed to, how each kind is read, and syncing."""
