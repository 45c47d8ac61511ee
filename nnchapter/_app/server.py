"""Serves the built site on loopback, and gives each page that has the token a Jupyter kernel."""

import asyncio
import base64
import contextlib
import json
import mimetypes
import os
import queue
import secrets
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_client.jsonutil import json_default
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from tornado import httpserver, netutil, web, websocket

from ..tables.size import MAX_BYTES
from .scratch import scratch_folder
from .work import Work

HOST = "127.0.0.1"
LARGEST_MESSAGE = MAX_BYTES * 3 // 2  # room for the largest table, in base 64
# Python's own table. The module's functions also ask the system, and Windows' registry may call a
# script plain text, which browsers then refuse to run.
TYPES = mimetypes.MimeTypes()


class WithToken(web.RequestHandler):
    def prepare(self) -> None:
        token = self.get_query_argument("token", "").encode()
        if not secrets.compare_digest(token, self.settings["token"].encode()):
            raise web.HTTPError(403)


class PrivateWork(WithToken, Work):
    pass


class KernelSocket(WithToken, websocket.WebSocketHandler):
    """One kernel, which lives as long as its socket. Tornado refuses other origins."""

    life: asyncio.Task[None] | None = None

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        # With no folders to search, the kernel is this Python, which has the book's package.
        specs = KernelSpecManager(kernel_dirs=[])
        # Encryption keeps the machine's other users from listening to the kernel's own ports.
        self.manager = AsyncKernelManager(kernel_spec_manager=specs, transport_encryption="auto")
        self.manager.connection_file = str(self.settings["private"] / secrets.token_hex(8))
        self.ready = asyncio.Event()
        self.life = asyncio.create_task(self.relay())

    async def on_message(self, message: str | bytes) -> None:
        await self.ready.wait()
        request = json.loads(message)
        header = request["header"]
        if header["msg_type"] == "interrupt_request":
            await self.manager.interrupt_kernel()
            return
        outgoing = self.client.session.msg(header["msg_type"], request["content"])
        outgoing["header"]["msg_id"] = header["msg_id"]
        outgoing["buffers"] = [base64.b64decode(part) for part in request["buffers"]]
        self.client.shell_channel.send(outgoing)

    def on_close(self) -> None:
        if self.life:
            self.life.cancel()

    async def relay(self) -> None:
        try:
            # On the book's small matrices, more BLAS threads only take time from the browser.
            await self.manager.start_kernel(env={"OPENBLAS_NUM_THREADS": "1", **os.environ})
            self.client: Any = self.manager.client()
            self.client.start_channels(stdin=False, hb=False, control=False)
            try:
                await self.client.wait_for_ready()
                self.ready.set()
                await self.forward()
            finally:
                self.client.stop_channels()
        finally:
            self.life = None  # closing must not cancel the shutdown
            self.close()
            if self.manager.has_kernel:
                await self.manager.shutdown_kernel(now=True)

    async def forward(self) -> None:
        while await self.manager.is_alive():
            with contextlib.suppress(queue.Empty, websocket.WebSocketClosedError):
                message = await self.client.get_iopub_msg(timeout=1)
                message["buffers"] = [base64.b64encode(b).decode() for b in message["buffers"]]
                await self.write_message(json.dumps(message, default=json_default))


class Files(web.StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")  # the book may be rebuilt at any time
        self.set_header("X-Frame-Options", "SAMEORIGIN")

    def get_content_type(self) -> str:
        return TYPES.guess_type(self.path)[0] or "application/octet-stream"

    def compute_etag(self) -> None:
        """None: Tornado would keep a file's first tag for good. The date of change serves."""


def listen(port: int) -> list[socket.socket]:
    """On `port`, or else on the next free one, so that the address tends to stay the same."""
    for candidate in range(port, min(port + 50, 2**16)):
        with contextlib.suppress(OSError):
            sockets = netutil.bind_sockets(candidate, HOST)
            if candidate != port:
                print(f"Port {port} is not free, so the book is on {candidate}.")
            return sockets
    sys.exit(f"No port from {port} upwards could be opened. Choose another with --port.")


async def serve(site: Path, port: int, open_browser: bool) -> None:
    """Serve until cancelled. asyncio then cancels each relay, which kills its kernel."""
    token, sockets = secrets.token_hex(24), listen(port)
    routes: Any = [
        ("/kernel", KernelSocket),
        ("/work", PrivateWork, {"folder": Path.cwd()}),
        ("/", web.RedirectHandler, {"url": "/book/intro.html", "permanent": False}),  # with ?token
        ("/(.*)", Files, {"path": site}),
    ]
    application = web.Application(
        routes,
        token=token,
        websocket_max_message_size=LARGEST_MESSAGE,
        log_function=lambda handler: None,
    )
    httpserver.HTTPServer(application, max_buffer_size=LARGEST_MESSAGE).add_sockets(sockets)
    address = f"http://{HOST}:{sockets[0].getsockname()[1]}/?token={token}"

    with contextlib.ExitStack() as stack:
        application.settings["private"] = stack.enter_context(scratch_folder())
        print(f"Read the book at {address}\nCtrl+C stops the server.", flush=True)
        if open_browser:
            # Other users can read a command line, so the browser gets the token from a private
            # file. It is beside the site, because a browser installed as a snap cannot read /tmp.
            door = stack.enter_context(scratch_folder(site.parent)) / "book.html"
            door.write_text(f'<meta http-equiv="refresh" content="0; url={address}">')
            threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
        while True:
            await asyncio.sleep(0.5)  # on Windows, Ctrl+C is noticed only when the loop wakes
