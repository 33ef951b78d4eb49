"""The runtime is fetched once, whole or not at all."""

import hashlib
import http.server
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.errors import UsageError
from grader.wasm import fetching
from grader.wasm.fetching import made_once, verifying
from grader.wasm.runtime import runtime, wheels_for

HASHES = {"file": hashlib.sha256(b"whole").hexdigest()}


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path))
    monkeypatch.setattr(fetching, "require_tools", lambda: None)
    return tmp_path / "wasm"


def fetch(content, then=lambda: None):
    def download(folder):
        (folder / "file").write_bytes(content)
        then()

    return made_once("thing", HASHES, "", [download, verifying(HASHES)])


def folders(cache):
    return [each for each in cache.iterdir() if each.is_dir()]


def test_two_runs_at_once_fetch_once(cache):
    calls = []

    def slowly():
        calls.append(1)
        time.sleep(0.1)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(fetch, [b"whole"] * 2, [slowly] * 2)
    assert first == second and calls == [1] and (first / "file").read_bytes() == b"whole"


def test_an_interrupted_download_is_begun_again(cache):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch(b"who", interrupt)
    assert folders(cache) == []
    folder = fetch(b"whole")
    (folder / "stray").touch()
    folder.rename(folder.with_suffix(".partial"))  # as a killed process leaves it
    assert [each.name for each in fetch(b"whole").iterdir()] == ["file"]


def test_a_changed_download_is_not_kept(cache):
    with pytest.raises(UsageError, match="download of file does not have the SHA-256"):
        fetch(b"other")
    assert folders(cache) == []


@pytest.fixture
def broken_mirror(monkeypatch):
    class HangsUp(http.server.BaseHTTPRequestHandler):
        def handle(self):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), HangsUp) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in ("NPM_CONFIG_REGISTRY", "PIP_INDEX_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}/")
        yield
        server.shutdown()


@pytest.mark.slow
def test_offline_the_error_says_so(cache, broken_mirror):
    for attempt in (runtime, lambda: wheels_for(["tomli_w"])):
        with pytest.raises(UsageError, match="could not be fetched. That needs the internet"):
            attempt()
    assert not list(cache.glob("*.partial"))


@pytest.mark.slow
def test_a_damaged_runtime_is_not_used(monkeypatch, tmp_path, request):
    folder = runtime().pyodide.parent
    copy = shutil.copytree(folder, tmp_path / "wasm" / folder.name)
    monkeypatch.setenv("SGDKIT_CACHE", str(tmp_path))
    request.getfixturevalue("broken_mirror")
    assert runtime().pyodide == copy / "pyodide"  # which needs no network
    (copy / "pyodide" / "python_stdlib.zip").write_bytes(b"")
    with pytest.raises(UsageError, match="Pyodide could not be fetched"):
        runtime()


@pytest.mark.slow
def test_a_package_without_a_wheel_is_named():
    with pytest.raises(UsageError, match=r"need psutil\S+ which has no wheel"):
        wheels_for(["psutil"])
