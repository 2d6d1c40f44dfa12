"""Read the data sets, and keep their splits apart."""
