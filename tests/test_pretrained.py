"""Getting ready to use an encoder: its download, the GPU, and the text to learn from."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from coord_rank.training import span_flags as train_spans
from repro import InputError

COMMIT = "0123456789" * 4
_LOADING_TWICE = f"""
import sys
from coord_rank.spans.transformer.pretrained import load_encoder
for _ in range(2):
    load_encoder("maker/tiny", int, "{COMMIT}")
    print("loaded", file=sys.stderr)
"""


@pytest.fixture
def hub(encoder_folder):
    """The address of a server that gives the tiny encoder's files as the hub would."""

    class Files(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = encoder_folder / self.path.rpartition("/")[2]
            content = path.read_bytes() if path.is_file() else b""
            self.send_response(200 if content else 404)
            if not content:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_announced_and_shows_its_progress_and_a_cached_one_is_silent(hub, tmp_path):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    as_on_a_terminal = {"TQDM_POSITION": "-1"}
    local = {"HF_ENDPOINT": hub, "HF_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        [sys.executable, "-c", _LOADING_TWICE],
        env=kept | as_on_a_terminal | local, capture_output=True, encoding="utf-8",
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    first, second, _ = done.stderr.split("loaded\n")
    _, after = first.split(f"Downloading maker/tiny (0 MB) from {hub} into {tmp_path}")
    assert "model.safetensors: 100%" in after and second == ""


def test_a_gpu_that_is_listed_but_cannot_be_used_gets_one_line(monkeypatch):
    torch = pytest.importorskip("torch", reason="needs the transformer extra")
    from coord_rank.spans.transformer.device import usable_device

    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, consider")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    with pytest.raises(InputError, match=r"^[^\n]*is available\); set CUDA_VISIBLE_DEVICES=-1 .*$"):
        usable_device()


def test_unlabelled_text_may_be_a_folder_but_not_a_pipe(tmp_path):
    (tmp_path / "a.txt").write_text("Tea and rice.", encoding="utf-8")
    assert train_spans._texts([str(tmp_path)]) == [Path(tmp_path, "a.txt")]
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "b.txt")
        for name in (tmp_path, tmp_path / "b.txt"):
            with pytest.raises(InputError, match="b.txt: unlabelled text is read twice"):
                train_spans._texts([str(name)])
