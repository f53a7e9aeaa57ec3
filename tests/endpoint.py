"""A real HTTP server on loopback that speaks the chat completions protocol."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SNAPSHOT = "tiny-2026-03-01"
"""As with real servers, the model that answers has a longer name than the one that was asked for."""


def completion(text, finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}
    return 200, {"model": SNAPSHOT, "choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}, {}


def error(status, headers=None, **fields):
    return status, {"error": {"message": "failed", **fields}}, headers or {}


class Endpoint(ThreadingHTTPServer):
    """Answers from `script`, then with `default`. An answer is a text, a response, DROP, or a function of the body."""

    DROP = object()
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.default, self.requests = [], "fix: handle the edge case", []
        self.received, self.listings = [], []
        self.models = 200, {"object": "list", "data": [{"id": "tiny", "object": "model"}]}, {}
        self.delay, self.active, self.most_active = 0, 0, 0
        self.lock = threading.Lock()

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.listings.append((self.path, self.headers))
        self._send(*self.server.models)

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(body)
            server.received.append((self.path, self.headers))
            answer = server.script.pop(0) if server.script else server.default
            server.active += 1
            server.most_active = max(server.most_active, server.active)
        time.sleep(server.delay)
        answer = answer(body) if callable(answer) else answer
        with server.lock:
            server.active -= 1
        if answer is not server.DROP:
            self._send(*(completion(answer) if isinstance(answer, str) else answer))

    def _send(self, status, body, headers):
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(payload), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_):
        pass
