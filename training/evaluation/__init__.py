"""One module for each `claimlight eval` command."""
