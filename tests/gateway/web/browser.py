"""What the browser tests share."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from qagplus.formats import load_quiz

CHROMIUM = shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM and os.environ.get("CI") != "true", reason="chromium is not on PATH")


@contextmanager
def chromium_page():
    assert CHROMIUM, "CI must install chromium"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.set_default_timeout(60_000)
        yield page
        browser.close()


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def cards(page):
    return page.locator(".item:not([data-mode=dropped])")


def download(page, format, folder):
    """The saved file, and what the page said of it."""
    button(page, "Download").click()
    page.get_by_label("Format").select_option(format)
    with page.expect_download() as saving:
        button(page, "Save file").click()
    path = folder / saving.value.suggested_filename
    saving.value.save_as(path)
    message = page.locator("#download-result").inner_text()
    button(page, "Close").click()
    return path, message


def saved_quiz(page, folder):
    return load_quiz(download(page, "json", folder)[0].read_bytes())
