"""`nnchapter serve`: whom it refuses, and what it sends. Each server is the test's own."""

import asyncio
import contextlib
import os
import socket
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from tornado.httpclient import AsyncHTTPClient, HTTPClientError

from reading import command, serving, started
from servers import execute, family


@pytest.fixture
def site(tmp_path):
    (tmp_path / "html/book").mkdir(parents=True)
    (tmp_path / "html/book/intro.html").write_text("the book")
    (tmp_path / "private.txt").write_text("not the book")
    return tmp_path / "html"


def test_only_the_token_and_the_own_origin_run_anything(site, tmp_path):
    code = "open('ran', 'w'); print(1)"

    async def attempts(server, address):
        port, token = urlsplit(address).port, urlsplit(address).query
        refused = [{"query": query} for query in ("", "token=", token[:-1], "token=%C3%A9")]
        origins = ["http://example.invalid", f"http://127.0.0.1:{port + 1}", "null"]
        for how in refused + [{"origin": origin} for origin in origins]:
            with pytest.raises(HTTPClientError, match="403"):
                await execute(address, code, **how)
        assert not any("ipykernel_launcher" in process.cmdline() for process in family(server))
        assert not (tmp_path / "ran").exists()
        (await execute(address, code)).close()
        assert (tmp_path / "ran").exists()

        root, client = f"http://127.0.0.1:{port}/", AsyncHTTPClient()
        assert (await client.fetch(root)).body == b"the book"  # reading needs no token
        with pytest.raises(HTTPClientError, match="403"):
            await client.fetch(f"{root}%2e%2e/private.txt")

    with serving(site, tmp_path) as (server, address):
        sockets = [c for process in family(server) for c in process.net_connections()]
        listening = [c.laddr.ip for c in sockets if c.status == psutil.CONN_LISTEN]
        assert listening == ["127.0.0.1"]
        asyncio.run(attempts(server, address))


def test_a_busy_port_is_passed_over_and_each_token_is_fresh(site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy, contextlib.ExitStack() as stack:
        port = busy.getsockname()[1]
        first, second = (
            urlsplit(stack.enter_context(serving(site, tmp_path, port))[1]) for _ in "12"
        )
        assert port < first.port < second.port
        assert first.query != second.query and len(first.query) > 40


def test_scripts_have_their_types_whatever_the_system_calls_them(site, tmp_path):
    types = {"js": "/javascript", "mjs": "/javascript", "css": "/css", "wasm": "/wasm"}
    registry = [f"mimetypes.add_type('text/plain', '.{ending}')" for ending in types]
    (tmp_path / "sitecustomize.py").write_text("\n".join(["import mimetypes", *registry]))
    path = os.pathsep.join([str(tmp_path), *sys.path])

    async def ask(address):
        for ending, kind in types.items():
            (site / f"file.{ending}").touch()
            answer = await AsyncHTTPClient().fetch(f"{address.partition('?')[0]}file.{ending}")
            assert answer.headers["Content-Type"].endswith(kind)

    with serving(site, tmp_path, env=os.environ | {"PYTHONPATH": path}) as (_, address):
        asyncio.run(ask(address))


def test_a_folder_may_have_a_name_that_the_output_cannot_spell(site, tmp_path):
    arguments = command(site, "serve", "--no-browser", "--port", 0, "--folder", tmp_path / "курс")
    with started(*arguments, env=os.environ | {"PYTHONIOENCODING": "cp1252"}):
        assert (tmp_path / "курс").exists()
