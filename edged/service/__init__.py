"""edged as a systemd service: setting it up, and working beside it."""
