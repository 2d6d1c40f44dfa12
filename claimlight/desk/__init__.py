"""What readers leave for others: reports for the editors, and shared checks."""
