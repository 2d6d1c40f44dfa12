"""Editorial work: readers' reports, shared checks, and what editors do about them."""
