"""The `nnchapter` command."""

import argparse
import asyncio
import contextlib
import io
import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from .course_folder import BUNDLED, NOTEBOOKS, PACKAGE, book_source, hand_out
from .scratch import scratch_folder


def stop_as_for_ctrl_c() -> None:
    """Whatever asks us to stop, a closed terminal too, take the way that ends the kernels."""

    def hang_up(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # the shell sends one, and the system another
        signal.raise_signal(signal.SIGTERM)  # which JupyterLab takes over

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, hang_up)


def kill_with_descendants(pid: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        head = psutil.Process(pid)
        head.suspend()  # so that it starts no more
        for process in [*head.children(recursive=True), head]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def build(source: Path) -> Path:
    """Bring the site up to date, and return its folder."""
    if not (source / "_build/html").exists():
        print("The first build runs every chapter, and takes a few minutes.", flush=True)
    command = [sys.executable, "-P", "-c", "from jupyter_book.cli.main import main; main()"]
    with (
        scratch_folder() as scratch,
        subprocess.Popen(
            [*command, "build", source],
            env=os.environ | {"TMPDIR": str(scratch), "PYTHONUTF8": "1"},
            start_new_session=True,  # if the terminal killed it first, its kernel would be lost
        ) as builder,
    ):
        try:
            failed = builder.wait()
        except KeyboardInterrupt:
            kill_with_descendants(builder.pid)
            raise
    if failed:
        sys.exit("The book did not build; the cause is above. Your work is untouched.")
    return source / "_build/html"


def open_site(site: Path, port: int, open_browser: bool) -> None:
    from .server import serve

    # Windows' default loop cannot watch a kernel's sockets.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with contextlib.suppress(KeyboardInterrupt), runner:
        runner.run(serve(site, port, open_browser))


def open_lab(folder: Path, ip: str, for_jupyter: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    from .server import LARGEST_MESSAGE

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--ServerApp.ip={ip}",
            "--ServerApp.allow_root=True",  # a container often has no other user
            "--ServerApp.answer_yes=True",  # one Ctrl+C stops it
            f"--ServerApp.tornado_settings={ {'websocket_max_message_size': LARGEST_MESSAGE} }",
            "--LabApp.default_url=/lab/tree/intro.ipynb",
            *for_jupyter,
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="nnchapter", allow_abbrev=False)
    commands = parser.add_subparsers(required=True, dest="command")
    serve = commands.add_parser("serve", help="read the book, with this Python running its cells")
    serve.add_argument("--port", type=int, default=8000, help="if it is busy, the next free one")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    lab = commands.add_parser(
        "lab", help="open the chapters in JupyterLab", epilog="Other options go to JupyterLab."
    )
    lab.add_argument("--ip", default="127.0.0.1", help="where to listen; by default %(default)s")
    default = Path("nnchapter-course") if BUNDLED.exists() else PACKAGE.parent / NOTEBOOKS
    for command in (serve, lab):
        where = "for your notebooks and data; by default %(default)s"
        command.add_argument("--folder", type=Path, default=default, help=where)
    options, for_jupyter = parser.parse_known_args()

    if not all(map(find_spec, ["jupyter_book", "jupyterlab", "sphinx_exercise"])):
        parser.error("this needs the extra 'book'. Install nnchapter again, adding [book] to it.")
    if options.command == "serve" and for_jupyter:
        parser.error(f"unrecognized arguments: {' '.join(for_jupyter)}")
    if options.command == "serve" and not 0 <= options.port < 2**16:
        parser.error(f"--port must be from 0 to 65535, not {options.port}")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows' code page may not spell the folder
        sys.stdout.reconfigure(errors="backslashreplace")
    stop_as_for_ctrl_c()
    folder = options.folder.expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        site = build(book_source(folder))
        hand_out(site / NOTEBOOKS, folder)
    except OSError as error:
        parser.error(f"cannot put the course in {folder}: {error}. Choose another --folder.")
    except KeyboardInterrupt:
        sys.exit(130)

    print(f"Your notebooks are in {folder}, and cells look for files there.", flush=True)
    os.chdir(folder)
    if options.command == "lab":
        open_lab(folder, options.ip, for_jupyter)
    else:
        open_site(site, options.port, not options.no_browser)
