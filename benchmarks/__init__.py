"""Speed and memory, beside the peers where there are any. Run `python -m benchmarks --help`."""
