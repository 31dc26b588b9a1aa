import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from edged import EdgedError
from edged.errors import ConfigError
from edged.models import fetch as fetching
from edged.models.catalogue import CATALOGUE, Entry, File
from edged.models.fetch import fetch
from edged_plugins.classifiers import tflite as classifier
from edged_plugins.detectors import tflite as detector

CONTENTS = {"net.tflite": b"weights" * 30_000, "labels.txt": b"person\n", "extra.tflite": b"more"}


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.requests.append(self.path)

    def copyfile(self, source, outputfile):
        outputfile.write(source.read(self.server.cut_after))


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a small catalogue from the folder `server.folder`."""
    folder = tmp_path / "origin"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.folder, server.requests, server.cut_after = folder, [], -1
        origin, files = f"http://127.0.0.1:{server.server_port}", []
        for name, content in CONTENTS.items():
            (folder / name).write_bytes(content)
            files.append(File(name, origin, len(content), hashlib.sha256(content).hexdigest()))
        entries = {"net": Entry("", files[:2], default=True), "extra": Entry("", files[1:])}
        monkeypatch.setattr(fetching, "CATALOGUE", entries)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "new" / "models"


def test_the_default_models_are_installed_once(server, home):
    paths = fetch(home)
    assert sorted(paths) == sorted(home.iterdir()) == [home / "labels.txt", home / "net.tflite"]
    assert all(path.read_bytes() == CONTENTS[path.name] for path in paths)
    assert all(path.stat().st_mode & 0o044 == 0o044 for path in paths)
    assert fetch(home) == paths
    assert len(server.requests) == 2


def test_models_are_chosen_by_name(server, home):
    assert [path.name for path in fetch(home, ["net", "extra"])] == list(CONTENTS)
    with pytest.raises(ConfigError, match="no model `nett`: choose from net, extra"):
        fetch(home, ["nett"])


def test_a_damaged_file_is_mended(server, home):
    fetch(home)[1].write_bytes(b"parson\n")
    assert fetch(home)[1].read_bytes() == b"person\n"


@pytest.mark.parametrize("content", [b"WEIGHTS" * 30_000, b"weights" * 90_000], ids=len)
def test_a_wrong_file_replaces_nothing(server, home, content):
    home.mkdir(parents=True)
    (home / "net.tflite").write_bytes(b"older")
    (server.folder / "net.tflite").write_bytes(content)
    for folder in None, server.folder:
        with pytest.raises(EdgedError, match="has the wrong content"):
            fetch(home, folder=folder)
    assert [path.read_bytes() for path in home.iterdir()] == [b"older"]


def test_a_broken_download_leaves_nothing_and_can_be_repeated(server, home):
    server.cut_after = 100_000
    with pytest.raises(EdgedError, match="is incomplete"):
        fetch(home)
    assert not list(home.iterdir())
    server.cut_after = -1
    assert len(fetch(home)) == 2


def test_without_a_network_a_folder_serves(server, home):
    server.shutdown()
    server.server_close()
    with pytest.raises(EdgedError, match=r"Connection refused; .* from a folder"):
        fetch(home)
    assert fetch(home, folder=server.folder)[0].read_bytes() == CONTENTS["net.tflite"]


def test_what_is_missing_or_unwritable_is_named(server, home):
    (server.folder / "net.tflite").unlink()
    with pytest.raises(EdgedError, match=r"net\.tflite: HTTP Error 404"):
        fetch(home)
    with pytest.raises(EdgedError, match=r"origin/net\.tflite: No such file"):
        fetch(home, folder=server.folder)
    with pytest.raises(EdgedError, match="cannot install models in"):
        fetch(server.folder / "labels.txt")


def test_the_defaults_are_what_the_plugins_need():
    names = {file.name for entry in CATALOGUE.values() if entry.default for file in entry.files}
    assert {detector.DEFAULT_MODEL.name, classifier.DEFAULT_MODEL.name} <= names


def test_the_real_models_match_their_pins(models, home):
    assert all(path.is_file() for path in fetch(home, folder=models))
