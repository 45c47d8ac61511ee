"""Talks to the kernels of a test's own server, and finds its processes."""

import json
from urllib.parse import urlsplit

import psutil
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect


def family(process):
    """With its descendants: on Windows, a virtual environment's Python only starts the real one."""
    head = psutil.Process(process.pid)
    return {head, *head.children(recursive=True)}


def request(code):
    header = {"msg_id": "1", "msg_type": "execute_request", "version": "5.3"}
    return {"header": header, "content": {"code": code, "silent": False}, "buffers": []}


async def execute(address, code, query=None, origin=None):
    """The open socket, once the code has printed something."""
    parts = urlsplit(address)
    url = f"ws://{parts.netloc}/kernel?{parts.query if query is None else query}"
    headers = {"Origin": origin or f"http://{parts.netloc}"}
    line = await websocket_connect(HTTPRequest(url, headers=headers))
    await line.write_message(json.dumps(request(code)))
    while json.loads(await line.read_message())["header"]["msg_type"] != "stream":
        pass
    return line
