"""Fixtures for real Chromium. Import both `browser` and `page` into a test module."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 740}


# Playwright keeps an event loop running in this thread, which would break asyncio.run elsewhere.
# So it lasts for one module only.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A fresh tab. An error in one of its scripts fails the test."""
    errors = []
    with browser.new_context(viewport=DESKTOP) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert not errors, [error.stack or error.message for error in errors]


def serious_faults(page):
    """List what axe finds serious or critical on the page as it stands."""
    return [
        (violation["id"], [node["html"] for node in violation["nodes"][:3]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
