"""A real browser for the tests of the HTML report."""

import shutil

import pytest


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        page, events = browser.new_page(), []

        def note_request(request):
            if not request.url.startswith(("file:", "blob:", "data:")):
                events.append(request.url)

        page.set_default_timeout(10_000)
        page.on("request", note_request)
        page.on("pageerror", lambda error: events.append(error))
        page.on("console", lambda message: events.append(message.text))
        yield page, events


class Report:
    def __init__(self, page, path):
        self.page, self._path = page, path

    def open(self, address=""):
        self.page.goto(self._path.as_uri() + address)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("#case[aria-busy=false]", state="attached")

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def texts(self, selector):
        return self.page.locator(selector).filter(visible=True).all_inner_texts()

    @property
    def case(self):
        return self.page.inner_text("#case h2")

    @property
    def listed(self):
        return self.texts("#list .title b")

    def is_in_sight(self, selector):
        is_on_top = """node => {
            const box = node.getClientRects()[0];
            return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
        }"""
        return self.page.locator(selector).first.evaluate(is_on_top)


@pytest.fixture
def report(tab, project):
    """The project's r.html. Afterwards, it must have logged no error and asked for nothing."""
    page, events = tab
    events.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(color_scheme="light")
    yield Report(page, project.path / "r.html")
    page.evaluate("sessionStorage.clear()")
    assert events == []
