"""A benchmark that names an address and a checksum. Every address here is a loopback server's."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from harness.data import fetch_benchmark, load_benchmark
from harness.errors import InputError

REAL = Path(__file__).parents[3] / "shared" / "real-data"
ROWS = "".join(f"{i * 7 % 11}.5,{i * 3 % 7},x\n" for i in range(40))


def archive():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as files:
        files.writestr(zipfile.ZipInfo("study/other.csv"), "a,b\n1,2\n")
        files.writestr(zipfile.ZipInfo("study/rows.csv"), ROWS)
    return stream.getvalue()


CONTENT = archive()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        status, body, length = self.server.answer
        self.send_response(status)
        if length:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("HARNESS_DATA_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def host():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = 0, (200, CONTENT, len(CONTENT))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        Path("own").mkdir()
        Path("own/edges.csv").write_text("cause,effect\ndose,result\n")
        Path("own/benchmark.toml").write_text(
            f'data_url = "http://127.0.0.1:{server.server_port}/study.zip"\n'
            f'data_sha256 = "{hashlib.sha256(CONTENT).hexdigest()}"\n'
            'data_member = "study/rows.csv"\ncolumns = ["Result", "Dose", "unused"]\n'
        )
        yield server
        server.shutdown()


def test_nothing_is_fetched_until_asked_and_then_only_once(host, cli):
    before = load_benchmark("own")
    assert cli("score", "own/edges.csv", "--reference", "own", "--json").json["f1"] == 1
    with pytest.raises(InputError, match=r"harness fetch .*own"):
        before.sample()
    assert (before.has_data, host.requests) == (False, 0)
    assert cli("fetch", "own", "--json").json[0]["fetched"]
    assert "40 rows" in cli("fetch", "own").out
    after = load_benchmark("own")
    assert after.sample().iloc[1].to_dict() == {"dose": 3, "result": 7.5}
    assert (after.reference_sha256, host.requests) == (before.reference_sha256, 1)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, b"<html>Sign in</html>", 20), "does not have the checksum"),
        ((200, CONTENT[:100], len(CONTENT)), "connection was cut"),
        ((200, CONTENT[:100], None), "cut short"),
        ((404, b"", None), "answered 404"),
    ],
    ids=["wrong checksum", "cut", "cut, with no length", "gone"],
)
def test_a_failed_download_keeps_nothing_and_can_be_repeated(host, cli, cache, answer, message):
    good, host.answer = host.answer, answer
    failed = cli("fetch", "own")
    assert failed.status == 2 and message in failed.err and "--from" in failed.err
    assert list(cache.iterdir()) == []
    host.answer = good
    assert fetch_benchmark("own").has_data


def test_a_users_own_copy_is_checked_and_nothing_is_downloaded(host, cli):
    Path("unpacked.csv").write_text(ROWS)
    Path("study.zip").write_bytes(CONTENT)
    assert "checksum" in cli("fetch", "own", "--from", "unpacked.csv").err
    assert cli("fetch", "own", "--from", "study.zip").status == 0
    assert (load_benchmark("own").default_n, host.requests) == (40, 0)


def test_a_damaged_cache_counts_as_empty(host):
    fetch_benchmark("own").download.file.write_bytes(CONTENT[:-1])
    assert not load_benchmark("own").has_data
    assert (fetch_benchmark("own").has_data, host.requests) == (True, 2)


def test_an_address_needs_a_checksum(host):
    lines = Path("own/benchmark.toml").read_text().splitlines()
    Path("own/benchmark.toml").write_text(lines[0])
    with pytest.raises(InputError, match="line 1: A file that is fetched needs a checksum"):
        load_benchmark("own")


@pytest.mark.skipif(not REAL.is_dir(), reason="The real data are not beside the checkout.")
@pytest.mark.parametrize(
    ("name", "file", "shape"),
    [
        ("sachs", "data.tsv", (7466, 11)),
        ("light-tunnel", "lt_interventions_standard_v1.zip", (10_000, 20)),
    ],
)
def test_the_published_files_are_the_shipped_benchmarks_data(name, file, shape):
    before, after = load_benchmark(name), fetch_benchmark(name, REAL / name / file)
    assert after.sample().shape == shape
    assert (before.default_n, before.caveats) == (after.default_n, after.caveats)
