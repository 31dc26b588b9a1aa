"""The commands that work on files, without a daemon."""
