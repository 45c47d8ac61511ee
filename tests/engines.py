"""Starts Chromium, Firefox or WebKit under Selenium, with no way to reach another host."""

import contextlib
import os
import shutil
import socket
import subprocess

from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy

PATIENCE = 120  # seconds for one command


class Missing(Exception):
    pass


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise Missing(f"No {' or '.join(names)} on PATH.")


def chromium(proxy, downloads):
    service = webdriver.ChromeService(program("chromedriver"))  # which finds its own browser
    options = webdriver.ChromeOptions()
    options.proxy = proxy
    flags = ["headless", "disable-background-networking", "disable-component-update"]
    flags += ["disable-sync", "disable-quic", "disable-dev-shm-usage"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, service)


def firefox(proxy, downloads):
    service = webdriver.FirefoxService(program("geckodriver"))
    options = webdriver.FirefoxOptions()
    options.proxy = proxy
    options.binary_location = os.path.realpath(program("firefox-esr", "firefox"))
    options.add_argument("-headless")
    preferences = {
        "browser.download.dir": str(downloads),
        "browser.download.folderList": 2,  # that folder
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "network.dns.disabled": True,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, service)


@contextlib.contextmanager
def webkit(proxy, downloads):
    driver, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.proxy = proxy
    # It cannot run without a screen. Xvfb takes a free one, and prints its number.
    # Left to itself it restarts whenever its last client leaves, and turns the next one away.
    command = [program("Xvfb"), "-displayfd", "1", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as screen:
        try:
            display = {"DISPLAY": f":{int(screen.stdout.readline())}", "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(driver, env=os.environ | display)
            with webdriver.WebKitGTK(options, service) as browser:
                yield browser
        finally:
            screen.terminate()


ENGINES = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


@contextlib.contextmanager
def launch(engine, downloads):
    # Whatever is not for loopback goes to a proxy: a port of our own, on which nothing listens.
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{dead_end.getsockname()[1]}"
        proxy = Proxy({"httpProxy": nowhere, "sslProxy": nowhere, "noProxy": ["127.0.0.1"]})
        with ENGINES[engine](proxy, downloads) as browser:
            # Selenium gives WebKit's driver no time limit, and a page's is five minutes.
            browser.command_executor.client_config.timeout = PATIENCE
            browser.set_page_load_timeout(PATIENCE / 2)
            browser.set_window_size(1280, 900)
            yield browser
