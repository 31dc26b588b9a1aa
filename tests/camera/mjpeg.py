"""An MJPEG camera on loopback, which sends a frame when it is told to."""

import base64
import queue
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np


def jpeg(level, size=(160, 120)):
    picture = np.random.default_rng(0).integers(0, 2, (size[1], size[0], 3), np.uint8)
    return cv2.imencode(".jpg", picture + np.uint8(level))[1].tobytes()


class MjpegCamera(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}/stream"
        self.login = None
        self.frames = queue.Queue()
        """JPEGs to send. None hangs up."""
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.frames.put(None)
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        given = base64.b64decode(self.headers.get("Authorization", "")[6:]).decode()
        if self.server.login not in (None, given):
            self._begin(401, {"WWW-Authenticate": 'Basic realm="camera"', "Content-Length": 0})
        elif self.path == "/stream":
            self._begin(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
            with suppress(ConnectionError):
                for frame in iter(self.server.frames.get, None):
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(frame)}"
                    self.wfile.write(head.encode() + b"\r\n\r\n" + frame + b"\r\n")
        elif body := {"/": b"<html>Welcome</html>", "/still.jpg": jpeg(9)}.get(self.path):
            self._begin(200, {"Content-Length": len(body)})
            self.wfile.write(body)
        else:
            self.send_error(404)

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
