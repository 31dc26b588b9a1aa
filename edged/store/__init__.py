"""What a camera remembers: tracks, crops, labels, models and counts, in one SQLite file."""
