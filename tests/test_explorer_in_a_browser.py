"""The explorer as a student meets it: in JupyterLab, in Chromium, on a laptop's screen."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

SCREEN = {"width": 1366, "height": 768}
PATIENCE = 120  # seconds; only a test that fails waits so long
BROWSER_FLAGS = ["disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
BROWSER_FLAGS += ["disable-background-networking", "disable-component-update"]
# The first three would use the network. The rest draw Chromium's own toolbar, which takes seconds.
UNUSED = "MediaRouter,OptimizationHints,Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton"
BROWSER_FLAGS += [f"disable-features={UNUSED}"]
# Without these JupyterLab would look on the internet for news and extensions.
LAB_OPTIONS = {
    "LabApp.news_url": "None",
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
    "LanguageServerManager.autodetect": "False",
    "ServerApp.allow_root": "True",
    "ServerApp.ip": "127.0.0.1",
    "ServerApp.port": "0",
}


@contextmanager
def jupyterlab(folder):
    """The address and the token of a server that reads and leaves no settings elsewhere."""
    token, own = secrets.token_hex(), folder / ".jupyter"
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(places, str(own)) | {"JUPYTER_TOKEN": token}
    options = (f"--{name}={value}" for name, value in LAB_OPTIONS.items())
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", *options]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not any(own.glob("jpserver-*-open.html")):  # written after the address is
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield json.loads(next(own.glob("jpserver-*.json")).read_text())["url"], token
        finally:
            server.terminate()


@contextmanager
def notebook_page(folder, source):
    """A notebook of one cell, which is about to be run."""
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel)
    nbformat.write(notebook, folder / "lesson.ipynb")
    with jupyterlab(folder) as (address, token), sync_playwright() as playwright:
        flags = [f"--{flag}" for flag in BROWSER_FLAGS]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport=SCREEN)
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        page.goto(f"{address}lab/tree/lesson.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell .cm-content").click()
        yield page
        browser.close()


LESSON = """
import ppdm
long = "<img src=x onerror=document.title='run'> $a$ & an item whose name is very long indeed"
rows = [[long, "jam"]] * 7 + [[long], ["jam"], ["tea"]] * 2
ppdm.explore(ppdm.Transactions(rows), ppdm.Thresholds(count=6, confidence=0.5))
""".strip()
LONG = LESSON.split('"')[1]


def test_a_student_plays_makes_a_mistake_and_mends_it(tmp_path):
    with notebook_page(tmp_path, LESSON) as page:
        page.keyboard.press("Control+Enter")
        explorer = page.locator(".ppdm-explorer")
        picture, rules = explorer.locator("img"), explorer.locator("select[multiple]")
        play, support = explorer.locator(".widget-play button").first, page.get_by_label("Support")
        explorer.get_by_text("Before edit 1 of 2").wait_for()

        expect(page.locator(".jp-FileBrowser")).to_be_visible()
        for part in picture, rules, play, support, explorer.locator(".tally"):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert picture.bounding_box()["width"] > 500
        assert rules.evaluate("list => [...list].every(o => o.scrollWidth <= o.clientWidth)")
        assert rules.locator("option").first.bounding_box()["height"] > 30  # it takes some lines
        expect(explorer.locator("li")).to_contain_text(LONG)
        expect(picture).to_have_count(1)  # the label made no image of its own

        first_picture = picture.get_attribute("src")
        play.click()
        explorer.get_by_text("Edit 2 of 2").wait_for()
        expect(explorer).to_contain_text("1 of 1 hidden")
        expect(picture).not_to_have_attribute("src", first_picture)

        support.fill("many")
        support.press("Enter")
        explorer.get_by_text("must be a whole number").wait_for()
        expect(picture).to_be_hidden()
        expect(explorer.locator(".tally")).to_have_count(0)

        support.fill("7")
        support.press("Enter")
        explorer.get_by_text("Before edit 1 of 1").wait_for()
        expect(picture).to_be_visible()
