"""Commands. MQTT and the web page call the same handlers."""
