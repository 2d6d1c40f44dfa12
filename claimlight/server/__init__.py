"""Start the processes, watch them, and share out their work."""
