import re
import socket
import subprocess
import sys
from urllib.request import urlopen

SERVE = [sys.executable, "-c", "from companion.cli.main import main; main()", "serve", "--gpio", "mock"]


def refusal_of(*options):
    done = subprocess.run([*SERVE, *map(str, options)], capture_output=True, text=True, timeout=120)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    return done.stderr


def test_it_prints_an_address_that_works_and_stops_cleanly_with_a_stream_open(tmp_path):
    options = ["--port", "0", "--data", str(tmp_path), "--camera", "none", "--code", "OWL"]
    with subprocess.Popen([*SERVE, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = next(line for line in server.stdout if "Open" in line)
            origin = re.search(r"(http://127.0.0.1:\d+)/#code=OWL", printed)[1]
            assert "Another table is running" in refusal_of(*options)
            with urlopen(f"{origin}/api/events") as stream:
                assert stream.readline().startswith(b"data:")
                server.terminate()
                assert server.wait(60) == 0
            assert "--host 0.0.0.0" in server.stdout.read()
        finally:
            server.kill()


def test_a_port_in_use_gets_one_sentence_and_writes_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in refusal_of("--port", taken.getsockname()[1], "--data", tmp_path / "data")
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_camera_gets_one_sentence_and_writes_nothing(tmp_path):
    assert "no camera 'pinhole'" in refusal_of("--port", 0, "--data", tmp_path, "--camera", "pinhole")
    assert list(tmp_path.iterdir()) == []
