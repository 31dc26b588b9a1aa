import subprocess

import pytest

from edged.mqtt.embedded import HOST
from tests.running import EMPTY_STREET, edged

CAMERA_PASSWORD, BROKER_PASSWORD = "c4m/S3cret@#", "br0ker S3cret"


def test_planted_passwords_appear_in_no_output(mosquitto, daemon, rtsp_camera, tmp_path):
    passwords = tmp_path / "passwords"
    subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "me", BROKER_PASSWORD], check=True)
    mosquitto.start(f"password_file {passwords}")
    heard = mosquitto.subscribe(prepare=lambda it: it.username_pw_set("me", BROKER_PASSWORD))
    rtsp_camera.password = CAMERA_PASSWORD
    rtsp_camera.start()
    source = f"rtsp://viewer:${{CAMERA}}@{HOST}:{rtsp_camera.port}/street"
    env = {"CAMERA": CAMERA_PASSWORD, "BROKER": BROKER_PASSWORD}
    login = {"username": "me", "password": "${BROKER}"}
    running = daemon(mosquitto, source, env=env, mqtt=login)
    heard.wait("health", camera_state="ok")
    outputs = [edged("check", *running.options, env=env)]
    running.save(camera={"source": source.replace("${CAMERA}", "wrong S3cret")})
    assert "password" in str(heard.wait("health", camera_state="down")["problems"])
    running.save(mqtt={"url": f"mqtt://me:{BROKER_PASSWORD}@:x"})
    assert not heard.command("reload")["ok"]
    wrong = f"mqtt://me:not/S3cret@{HOST}:{mosquitto.port}"
    outputs.append(edged("check", rtsp_camera.url + "-missing", "--mqtt", wrong, status=1))
    assert "check mqtt.username and mqtt.password" in outputs[-1].stdout
    outputs.append(edged("status", "--mqtt", wrong, status=1))
    outputs.append(edged("analyze", rtsp_camera.url, "--out", tmp_path, status=2))
    running.stop()
    stored = [file.read_bytes() for file in running.state.iterdir()]
    everything = [running.log, running.stdout, heard.heard, stored]
    assert "S3cret" not in str(everything + [done.stdout + done.stderr for done in outputs])


@pytest.fixture
def certificates(tmp_path):
    """An authority, a broker's and a client's certificate from it, and a stranger's authority."""

    def issue(name, *more):
        files = "-keyout", tmp_path / f"{name}.key", "-out", tmp_path / f"{name}.crt"
        key = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"
        command = ["openssl", "req", "-x509", *key, "-subj", f"/CN={name}", *files, *more]
        subprocess.run(command, check=True, capture_output=True)

    for name in "ca", "stranger":
        issue(name, "-addext", "keyUsage=keyCertSign")
    signed = "-CA", tmp_path / "ca.crt", "-CAkey", tmp_path / "ca.key"
    for name in "broker", "client":
        issue(
            name,
            *signed,
            "-addext",
            f"subjectAltName=IP:{HOST}",
            "-addext",
            "basicConstraints=CA:FALSE",
        )
    return tmp_path


def test_tls_is_verified_and_client_certificates_work(mosquitto, daemon, certificates):
    ca, cert, key = (str(certificates / name) for name in ("ca.crt", "client.crt", "client.key"))
    served = f"certfile {certificates}/broker.crt", f"keyfile {certificates}/broker.key"
    mosquitto.start(f"cafile {ca}", *served, "require_certificate true", "allow_anonymous true")
    url = f"mqtts://{HOST}:{mosquitto.port}"
    for trusted in [], ["--set", f"mqtt.ca_file={certificates}/stranger.crt"]:
        assert "not trusted" in edged("status", "--mqtt", url, *trusted, status=1).stderr
    unsigned = edged("status", "--mqtt", url, "--set", f"mqtt.ca_file={ca}", status=1)
    assert "certificate" in unsigned.stderr
    heard = mosquitto.subscribe(prepare=lambda client: client.tls_set(ca, cert, key))
    daemon(None, EMPTY_STREET, mqtt={"url": url, "ca_file": ca, "cert_file": cert, "key_file": key})
    heard.online()
    assert heard.command("pause")["ok"]
