"""Fixtures for saved pages and the site, in headless Chromium.

A new tab is slow to open, so tests share one, and each starts it afresh.
"""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

import litrank


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium on PATH, or its path in CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@contextmanager
def watched(page, *own):
    """Fails on a script's error, or on a request for an address that starts with none of `own`."""

    def is_fault(said):  # Tests make requests fail on purpose.
        return said.type in ("error", "warning") and not said.text.startswith("Failed to load")

    faults = []
    listeners = {
        "request": lambda sent: sent.url.startswith(("data:", *own)) or faults.append(sent.url),
        "console": lambda said: is_fault(said) and faults.append(said.text),
        "pageerror": lambda error: faults.append(error.stack),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults


@pytest.fixture(scope="module")
def offline_tab(browser):
    with browser.new_page(offline=True) as page:
        yield page


@pytest.fixture
def page(offline_tab, tmp_path):
    """For a saved page, which may ask for nothing but the test's own files."""
    offline_tab.set_viewport_size({"width": 1280, "height": 900})
    with watched(offline_tab, tmp_path.as_uri()):
        yield offline_tab


@pytest.fixture
def show(page, tmp_path):
    def open_page(table):
        litrank.save(table, tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_page


@pytest.fixture(scope="module")
def site_tab(browser, client):
    with browser.new_page(base_url=client.address) as page:
        page.goto(f"?token={client.token}")
        yield page


@pytest.fixture(params=[1280, 390])
def site(request, site_tab, client):
    """The site of the module's `workspace`, on a desktop and on a phone, which it must fit."""
    site_tab.set_viewport_size({"width": request.param, "height": 844})
    site_tab.evaluate("history.replaceState(null, '', './'); sessionStorage.clear()")
    site_tab.goto("./")
    with watched(site_tab, "http://127.0.0.1:", "blob:" + client.address):
        yield site_tab
        site_tab.unroute_all(behavior="ignoreErrors")
    assert site_tab.evaluate("document.documentElement.scrollWidth") <= request.param
