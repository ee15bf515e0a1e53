"""What the benchmarks share. Each script beside this folder measures one topic and prints Markdown."""
