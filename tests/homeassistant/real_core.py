"""Home Assistant's core and MQTT integration, without its web server. It needs its own Python.

Arguments: the config folder and the broker's port. Each line of stdin is a JSON list of a service's
domain, name and data, or an empty one. The answer is a line with all states and notifications.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path
from unittest.mock import MagicMock

import yaml
from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.setup import async_setup_component


async def start(folder, port):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.http = MagicMock()
    hass.config.components.update(["http", "file_upload", "websocket_api"])
    config = yaml.safe_load(Path(folder, "configuration.yaml").read_text())
    for domain in "homeassistant", "persistent_notification", "mqtt", "automation":
        assert await async_setup_component(hass, domain, config), domain
    if not hass.config_entries.async_entries("mqtt"):
        entry = config_entries.ConfigEntry(
            domain="mqtt",
            title="broker",
            data={"broker": "127.0.0.1", "port": port, "protocol": "5"},
            options={},
            source="user",
            version=2,
            minor_version=1,
            unique_id=None,
            discovery_keys={},
            subentries_data=None,
        )
        await hass.config_entries.async_add(entry)
    await hass.async_start()
    return hass


async def main(folder, port):
    hass = await start(folder, int(port))
    while line := await asyncio.to_thread(sys.stdin.readline):
        if call := json.loads(line):
            await hass.services.async_call(*call, blocking=True)
        states = {it.entity_id: [it.state, dict(it.attributes)] for it in hass.states.async_all()}
        notes = [it["message"] for it in hass.data.get("persistent_notification", {}).values()]
        print(json.dumps({"states": states, "notes": notes}, default=str), flush=True)
    await hass.async_stop()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)
    asyncio.run(main(*sys.argv[1:]))
