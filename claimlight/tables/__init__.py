"""Read and write tables as people save them: CSV, TSV, Excel and JSON."""
