"""Measures sgdkit beside nbgrader and pytest. Run `python -m benchmarks`."""
