"""Stands in for a real tool. It holds so many MiB, and computes for so many seconds of CPU time."""
import sys
import time

held = b"x" * (int(sys.argv[1]) << 20)
while time.process_time() < float(sys.argv[2]):
    pass
