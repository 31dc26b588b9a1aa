"""Frame in, foreground out."""
