"""Home Assistant, by MQTT device discovery."""
