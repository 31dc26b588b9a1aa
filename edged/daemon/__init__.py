"""The runner: the threads around the pipeline."""
