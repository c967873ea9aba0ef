import gzip
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from opine_train.cli import main
from opine_train.data.download import download, publishers


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served" / "owner" / "data" / "abc").mkdir(parents=True)
    (tmp_path / "served" / "owner" / "data" / "abc" / "Dev.json").write_bytes(b"[1]")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def pinned(content):
    file = {"from": "Dev.json", "sha256": hashlib.sha256(content).hexdigest()}
    files = {"a/dev.json": file, "dev.json.gz": file}
    return {"set": {"repository": "owner/data", "commit": "abc", "files": files}}


def test_files_arrive_as_the_readers_want_them_and_only_once(server, tmp_path):
    download(pinned(b"[1]"), tmp_path / "data", server)
    assert (tmp_path / "data/set/a/dev.json").read_bytes() == b"[1]"
    assert gzip.decompress((tmp_path / "data/set/dev.json.gz").read_bytes()) == b"[1]"
    download(pinned(b"[1]"), tmp_path / "data", server + "/gone")


def test_a_changed_or_missing_file_is_named_and_not_kept(server, tmp_path, capsys):
    with pytest.raises(ValueError, match=r"Dev\.json does not match"):
        download(pinned(b"[2]"), tmp_path / "data", server)
    assert main(["download", "--data", str(tmp_path / "data"), "--server", server]) == 1
    assert "404" in capsys.readouterr().err
    assert not (tmp_path / "data").exists()


def test_the_pinned_checksums_are_those_of_the_public_data(public_data):
    sums = {
        public_data / name / file: origin["sha256"]
        for name, source in publishers().items()
        for file, origin in source["files"].items()
    }
    assert len(sums) == 54
    for path, want in sums.items():
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert hashlib.sha256(content).hexdigest() == want
