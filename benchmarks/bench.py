"""A throwaway clone in which our command, aicommits and opencommit all use one endpoint."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from commitwright.models.base import Reply


@dataclass(frozen=True)
class Bench:
    clone: Path
    env: dict[str, str]
    aicommits: list[str]
    opencommit: list[str]
    """As a hook, the only way in which it neither asks nor commits. It writes to `message`."""

    @property
    def message(self) -> Path:
        return self.clone / ".git" / "COMMIT_EDITMSG"

    def git(self, *args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=self.clone, text=True)

    def stage(self, commit: str) -> None:
        self.git("reset", "--quiet", "--hard", commit)
        self.git("reset", "--quiet", "--soft", "HEAD^")

    def stage_without_files(self, commit: str) -> None:
        """Quicker, and enough for a tool that reads only the index."""
        self.git("update-ref", "--no-deref", "HEAD", f"{commit}^")
        self.git("read-tree", commit)


def serve(answer: Callable[[dict[str, Any]], Reply], at_once: bool = False) -> str:
    """Starts an OpenAI-compatible server on loopback, for chats and completions, and gives its address.

    It takes one request at a time, or any number `at_once`.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = answer(request)
            turn = {"role": "assistant", "content": reply.text}
            said = {"text": reply.text} if "prompt" in request else {"message": turn, "delta": turn}
            body = json.dumps(
                {"choices": [{"index": 0, "finish_reason": "length" if reply.cut_off else "stop", **said}]}
            )
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
            self.end_headers()
            self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if request.get("stream") else body).encode())

        def log_message(self, *_: object) -> None:
            pass

    server = (ThreadingHTTPServer if at_once else HTTPServer)(("127.0.0.1", 0), Handler)
    server.socket.listen(128)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


@contextmanager
def bench(repository: str, peers: str, url: str, model: str) -> Iterator[Bench]:
    binaries = Path(peers).resolve() / "node_modules" / ".bin"
    with tempfile.TemporaryDirectory() as scratch:
        home, clone = Path(scratch), Path(scratch) / "clone"
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", repository, clone], check=True)
        # A partial mirror lacks its largest files.
        media = [f"!*.{suffix}" for suffix in ("gif", "webm", "mp4", "mov", "png", "jpg", "cjs", "wasm")]
        subprocess.run(["git", "sparse-checkout", "set", "--no-cone", "/*", *media], cwd=clone, check=True)
        (home / ".aicommits").write_text(
            f"OPENAI_BASE_URL={url}\nOPENAI_MODEL={model}\nOPENAI_API_KEY=sk-none\ntimeout=300000\n"
        )
        env = {
            "HOME": str(home),
            "PATH": f"{binaries}{os.pathsep}{os.environ['PATH']}",
            "OPENAI_BASE_URL": url,
            "OCO_API_URL": url,
            "OCO_MODEL": model,
            "OCO_API_KEY": "sk-none",
            "OCO_GITPUSH": "false",
            "OCO_HOOK_AUTO_UNCOMMENT": "true",
            "OCO_TEST_SKIP_VERSION_CHECK": "true",
        }
        hook = clone / ".git" / "hooks" / "prepare-commit-msg"
        hook.symlink_to((binaries / "opencommit").resolve())
        yield Bench(clone, env, [str(binaries / "aicommits")], [str(hook), ".git/COMMIT_EDITMSG"])
