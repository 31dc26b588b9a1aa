"""Accuracy and speed of edged beside its peers. `python -m benchmarks --help` tells how."""
