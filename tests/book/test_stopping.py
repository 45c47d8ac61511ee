"""However `nnchapter serve` or `lab` is stopped, it leaves no process or temporary file."""

import asyncio
import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from nnchapter._app.scratch import PREFIX
from reading import command, serving
from servers import execute, family, request

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals or process groups")
# Starts a process, and then never rests.
BUSY = (
    "import subprocess, sys\n"
    "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
    "open('busy', 'w').close(); print(1, flush=True)\nwhile True: pass"
)


@pytest.fixture
def site(tmp_path):
    return tmp_path / "html"  # no page is read


def soon(condition, seconds=15):
    """The condition's value, once it is true or the time is up."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return value


def alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def assert_ended(processes):
    soon(lambda: not any(map(alive, processes)))
    left = {process: process.cmdline() for process in filter(alive, processes)}
    for process in left:
        process.kill()
    assert not left


@pytest.fixture
def private(tmp_path):
    """An environment with folders of its own, which must hold nothing temporary in the end."""
    temporary, runtime = tmp_path / "temporary", tmp_path / "runtime"
    temporary.mkdir()
    folders = {"TMPDIR": temporary, "JUPYTER_RUNTIME_DIR": runtime, "JUPYTER_CONFIG_DIR": tmp_path}

    def litter():
        return [*temporary.iterdir(), *runtime.glob("*-*"), *tmp_path.rglob(f"{PREFIX}*")]

    yield os.environ | {name: str(folder) for name, folder in folders.items()}
    assert soon(lambda: not litter()), litter()


@posix
@pytest.mark.parametrize("how", ["close the page", "SIGINT", "SIGTERM"])
def test_no_process_is_left_behind(site, tmp_path, private, how):
    async def stop(server, address):
        before = family(server)
        line = await execute(address, BUSY)
        cells = family(server) - before
        assert len(cells) == 2
        if how == "close the page":
            line.close()
        else:
            server.send_signal(signal.Signals[how])
            assert await asyncio.to_thread(server.wait, 20) == 0
        await asyncio.to_thread(assert_ended, cells)

    with serving(site, tmp_path, env=private) as (server, address):
        asyncio.run(stop(server, address))


def test_a_server_with_no_chance_to_tidy_up_leaves_nothing(site, tmp_path, private):
    """That is how Windows ends it when its console is closed."""

    async def kill(server, address):
        with contextlib.closing(await execute(address, "print(1)")):
            processes = family(server)
            server.kill()
            assert_ended(processes)

    with serving(site, tmp_path, env=private) as (server, address):
        asyncio.run(kill(server, address))


class Terminal:
    """A shell in a pseudo-terminal."""

    def __init__(self, folder, environment):
        self.window, inside = os.openpty()
        os.set_blocking(self.window, False)
        login = "import os; os.login_tty(0); os.execlp('bash', 'bash', '--norc', '+o', 'history')"
        self.shell = subprocess.Popen(
            [sys.executable, "-c", login], stdin=inside, cwd=folder, env=environment
        )
        os.close(inside)
        self.text = ""

    def enter(self, *arguments):
        os.write(self.window, shlex.join(map(str, arguments)).encode() + b"\n")

    def read(self):
        with contextlib.suppress(BlockingIOError):
            self.text += os.read(self.window, 2**16).decode(errors="replace")
        return self.text

    def wait_for(self, condition):
        found = soon(lambda: condition(self.read()), 120)
        assert found, self.text
        return found

    def address(self):
        return self.wait_for(re.compile(r"(http://127\S+token=\w+)\s").search)[1]

    def close(self):
        """Close the window, and check that all that ran in it ends."""
        processes = family(self.shell)
        os.close(self.window)
        assert_ended(processes)
        self.shell.wait()


@posix
def test_closing_the_terminal_ends_serve(site, tmp_path, private):
    async def work():
        with contextlib.closing(await execute(terminal.address(), BUSY)):
            assert list(tmp_path.glob(f"{PREFIX}*/book.html"))
            terminal.close()

    terminal = Terminal(tmp_path, private | {"BROWSER": "true"})  # a program that does nothing
    terminal.enter(*command(site, "serve", "--port", 0, "--folder", tmp_path))
    asyncio.run(work())


@posix
def test_nohup_keeps_the_server(site, tmp_path):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}

    async def work(server, address):
        server.send_signal(signal.SIGHUP)
        (await execute(address, "print(1)")).close()

    with serving(site, tmp_path, **ignoring) as (server, address):
        asyncio.run(work(server, address))


@posix
def test_closing_the_terminal_ends_lab(site, tmp_path, private):
    """Where the tests run as root, this also shows that Lab starts for root."""

    async def work(parts):
        kernels = f"{parts.netloc}/api/kernels"
        terminal.wait_for(lambda _: any(p.net_connections() for p in family(terminal.shell)))
        made = await AsyncHTTPClient().fetch(
            f"http://{kernels}?{parts.query}", method="POST", body="{}"
        )
        channels = f"ws://{kernels}/{json.loads(made.body)['id']}/channels?{parts.query}"
        with contextlib.closing(await websocket_connect(channels)) as line:
            rest = {"channel": "shell", "parent_header": {}, "metadata": {}}
            await line.write_message(json.dumps(request(BUSY) | rest))
            terminal.wait_for(lambda _: (tmp_path / "busy").exists())
            terminal.close()

    terminal = Terminal(tmp_path, private)
    terminal.enter(*command(site, "lab", "--no-browser", "--ip", "127.0.0.1", "--folder", tmp_path))
    asyncio.run(work(urlsplit(terminal.address())))


@posix
@pytest.mark.parametrize("how", ["close", "Ctrl+C"])
def test_the_first_build_ends_with_its_terminal(tmp_path, private, how):
    page = new_notebook(cells=[new_markdown_cell("# Title"), new_code_cell(BUSY)])
    nbformat.write(page, tmp_path / "intro.ipynb")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: intro\n")
    this_book = (
        "from nnchapter._app import cli; cli.book_source = lambda folder: folder; cli.main()"
    )
    terminal = Terminal(tmp_path, private)
    terminal.enter(sys.executable, "-c", this_book, "serve", "--no-browser", "--folder", tmp_path)
    terminal.wait_for(lambda _: (tmp_path / "busy").exists())
    if how == "Ctrl+C":
        job = family(terminal.shell) - {psutil.Process(terminal.shell.pid)}
        os.write(terminal.window, b"\x03")
        assert_ended(job)
        assert "Traceback" not in terminal.read()
    terminal.close()
