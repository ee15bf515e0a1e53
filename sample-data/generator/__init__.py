"""Simulates two months of a small cluster and writes what its tools would have recorded."""
