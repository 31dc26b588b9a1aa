"""`edged demo`."""
