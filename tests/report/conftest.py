import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def visit():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    browser_path = next(filter(None, map(shutil.which, names)), None)
    assert browser_path, "These tests need Chromium or Chrome: on PATH, or named by CHROMIUM."
    problems = []

    @cache
    def tab():
        """Opened late, since no run can start once Playwright has its event loop going."""
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=browser_path)
        page = stack.enter_context(browser).new_page(offline=True)
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith(("file:", "blob:")) or problems.append(request.url),
        )
        return page

    with ExitStack() as stack:
        yield lambda file: tab().goto(Path(file).resolve().as_uri()) and tab()
    assert not problems
