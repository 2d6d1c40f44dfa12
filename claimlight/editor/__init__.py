"""The editors' page: the queue of reports, the library and the shared checks."""
