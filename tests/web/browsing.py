"""A plain web host, and a student at the site in Chromium."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

_NEVER_LOADED = """const usual = fetch;
fetch = (path, ...rest) => path.startsWith("files/") ? new Promise(() => {}) : usual(path, ...rest)
"""
_PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


class _PlainHost(SimpleHTTPRequestHandler):
    """As the plainest do, it knows neither .mjs nor .wasm."""

    extensions_map = dict.fromkeys((".mjs", ".wasm"), "application/octet-stream")

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_PlainHost, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Student:
    def __init__(self, context, address, with_python=True):
        self.page, self.errors = context.new_page(), []
        if not with_python:  # which takes seconds to start
            self.page.add_init_script(_NEVER_LOADED)
        self.page.set_default_timeout(120_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(address)

    def reads(self, selector):
        return self.page.inner_text(selector)

    def awaits(self, selector, text):
        self.page.locator(selector).filter(has_text=text).first.wait_for()

    def verdict(self):
        self.page.wait_for_selector("#verdict[aria-busy=false]", state="attached")
        return self.reads("#headline")

    def writes(self, text):
        """In place of the whole file."""
        self.page.focus(".cm-content")
        self.page.keyboard.press("Control+a")
        self.page.evaluate(_PASTE, text)

    def goes_to(self, module):
        self.page.click(f"nav a[href='#{module}']")

    def chooses(self, label):
        self.page.locator("dialog[open]").get_by_role("button", name=label, exact=True).click()

    def downloads(self, path):
        """Returns what the page says about the zip."""
        with self.page.expect_download() as download:
            self.page.click("#download")
        assert download.value.suggested_filename == "handin.zip"
        download.value.save_as(path)
        return self.dismisses("is downloaded")

    def loads(self, path):
        self.page.wait_for_selector("#load:not([aria-disabled])")
        with self.page.expect_file_chooser() as chooser:
            self.page.click("#load")
        chooser.value.set_files(path)

    def dismisses(self, title):
        self.awaits("dialog[open] h2", title)
        text = self.reads("#dialog-body")
        self.chooses("Close")
        return text

    def versions(self):
        """The texts under that button, by their titles."""
        self.page.click("#versions")
        self.awaits("dialog[open] h2", "Versions")
        entries = self.page.locator("dialog details").all()
        found = [[it.locator(tag).text_content() for tag in ("summary", "pre")] for it in entries]
        self.chooses("Close")
        return dict(found)

    def code(self):
        """The editor draws only the lines in view."""
        return next(iter(self.versions().values()))

    def runs(self, name):
        card = self.page.locator(f".experiment[data-name={name}]")
        card.locator(".primary").click()
        return self.awaits_figure(name)

    def awaits_figure(self, name):
        self.page.wait_for_selector(f".experiment[data-name={name}][aria-busy=false]")
        return self.page.locator(f".experiment[data-name={name}]")


_START = """async () => {
  const { files } = JSON.parse(document.getElementById("site").textContent);
  const blobs = {};
  for (const [name, { path }] of Object.entries(files)) {
    const type = name.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    blobs[name] = new Blob([await (await fetch(`./${path}`)).blob()], { type });
  }
  const worker = new Worker(URL.createObjectURL(blobs["worker.js"]), { type: "module" });
  window.send = (message) => new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => data.error ? reject(data.error) : data.result && resolve(data);
    worker.postMessage(message);
  });
  await send(blobs);
}"""


def python_of(page):
    """A function that gives jobs to a Python of the site's, with no pause for typing."""
    page.evaluate(_START)
    return lambda **job: json.loads(page.evaluate("job => send(job)", json.dumps(job))["result"])
