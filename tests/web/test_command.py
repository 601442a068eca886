"""`mota serve` as a process."""

import re
import signal
import socket
import subprocess
import sys

import httpx
import psutil
from click.testing import CliRunner
from motalab.cli.main import main

from tests.web.served import PATIENCE


def test_it_listens_on_loopback_and_closes_at_ctrl_c():
    command = [sys.executable, "-m", "motalab", "serve", "--port", "0", "--no-open"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://\S+", process.stderr.readline())[0]
            listening = [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
            assert listening == ["127.0.0.1"]
            shelves = httpx.get(f"{address}api/games", timeout=PATIENCE, trust_env=False)
            assert "games/fork.toml" in shelves.text
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
        finally:
            if process.poll() is None:
                process.kill()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["serve", "--no-open", "--port", str(port)])
    assert result.exit_code == 2
    assert f"{port}" in result.stderr
    assert "another --port" in result.stderr
