"""The schemas, the generated tables and the examples in the manual are true."""

import json
import re
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from edged.config.resolver import Resolver
from tests.brokers import HOST
from tests.puppets import ACROSS, RIGHT, staged

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def generate(docs, *arguments):
    command = [sys.executable, docs / "generate.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_what_is_generated_is_up_to_date():
    done = generate(DOCS, "--check")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_stale_table_is_named_and_mended(tmp_path):
    shutil.copy(DOCS / "generate.py", tmp_path)
    shutil.copytree(DOCS / "schemas", tmp_path / "schemas")
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- generated: commands -->\nstale\n<!-- end -->\nAfter\n")
    done = generate(tmp_path, "--check")
    assert done.returncode == 1
    assert "page.md is out of date" in done.stdout
    generate(tmp_path)
    assert re.fullmatch(r"Before\n<.*>\n(\|.*\|\n)+<!-- end -->\nAfter\n", page.read_text())


@pytest.mark.parametrize("text", examples("config.md", "yaml"), ids=lambda text: text.split(":")[0])
def test_each_example_config_resolves(text, tmp_path, monkeypatch):
    monkeypatch.setenv("CAMERA_PASSWORD", "secret")
    (tmp_path / "edged.yaml").write_text(text)
    config = Resolver(tmp_path / "edged.yaml").resolve().config
    assert config.model_fields_set == set(re.findall(r"^(\w+):", text, re.MULTILINE))


@pytest.fixture
def camera(broker, daemon, tmp_path):
    return daemon(broker, **staged(tmp_path, zones={"path": RIGHT}, lines={"gate": ACROSS}))


def test_the_example_subscriber_prints_crossings(broker, camera):
    command = [sys.executable, "-c", examples("mqtt.md", "python")[0], HOST, str(broker.port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as subscriber:
        try:
            assert "camera person gate forward\n" in subscriber.stdout
        finally:
            subscriber.kill()


def test_real_traffic_fits_the_schemas(broker, camera):
    heard = broker.subscribe("edged/#")
    heard.wait("crossings")
    assert not heard.command("retrain")["ok"]
    assert heard.command("label", track=heard.wait("tracks")["id"], label="van")["ok"]
    assert heard.command("retrain")["ok"]
    heard.wait("learning", type="done")
    heard.wait("health", where=lambda health: health["model"])
    camera.kill()
    camera.start()
    heard.wait("tracks", delayed=True)
    camera.stop()

    schemas = {path.stem: json.loads(path.read_text()) for path in DOCS.glob("schemas/*.json")}
    leaves = {it.topic.split("/")[2] for it in heard.heard}
    assert leaves - {"status", "snapshot", "commands"} == schemas.keys()
    for leaf, schema in schemas.items():
        Draft202012Validator.check_schema(schema)
        validator = Draft202012Validator(schema | {"additionalProperties": False})
        payloads = heard.on(leaf)
        for payload in payloads:
            validator.validate(payload)
            assert datetime.fromisoformat(payload["time"]).tzname() == "UTC"
        assert schema["properties"].keys() - set().union(*payloads) <= {"delayed"}
    new = heard.wait("tracks", type="new")
    del new["seq"]
    assert not Draft202012Validator(schemas["tracks"]).is_valid(new)
