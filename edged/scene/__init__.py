"""Scene rules: zones, lines and masks."""
