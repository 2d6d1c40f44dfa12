"""The editors' pages: the queue of reports, the library and the shared checks."""
