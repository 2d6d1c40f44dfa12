"""The one database, which holds the library, the reports and the shared checks."""
