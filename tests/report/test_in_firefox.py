"""Firefox as Debian ships it, which Playwright cannot drive, over the W3C's WebDriver BiDi."""

import json
import os
import re
import shutil
import subprocess
from importlib.util import find_spec
from itertools import count

import pytest


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers, self.problems = socket, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(timeout=60))).get("id") != number:
            self.problems.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, path, width):
        own = {"context": self._context}
        self._send("browsingContext.setViewport", **own, viewport={"width": width, "height": 800})
        self._send("browsingContext.navigate", **own, url=path.as_uri(), wait="complete")

    def value(self, code):
        target = {"context": self._context}
        found = self._send("script.evaluate", expression=code, target=target, awaitPromise=True)
        return found["result"].get("value")

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).innerText")

    def click(self, selector):
        centre = f"""(() => {{
            const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "center"}});
            const box = node.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round).join();
        }})()"""
        x, y = map(int, self.value(centre).split(","))
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._send("input.performActions", context=self._context, actions=[mouse])


@pytest.fixture
def tab(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program and find_spec("websockets")):
        stop = pytest.fail if os.environ.get("JANLP_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("needs the websockets package, and firefox on PATH")
    from websockets.sync.client import connect

    flags = "--headless", "--offline", "--remote-debugging-port=0", "--profile", tmp_path
    with subprocess.Popen([program, *flags], stderr=subprocess.PIPE, text=True) as firefox:
        try:
            said = (re.search(r"BiDi listening on (ws://\S+)", line) for line in firefox.stderr)
            with connect(f"{next(filter(None, said))[1]}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            firefox.terminate()


def test_the_page_works_from_disk(tab, full_report, survey, tmp_path):
    full_report.save(path := tmp_path / "report.html")
    tab.open(path, 1280)
    assert tab.text("#term") == "不満：駐車場が狭い"
    tab.click("#overview .row")
    size = (survey["ご感想"].notna() & (survey["年代"] == "20代")).sum()
    assert tab.text("#opinions .scope") == f"20代 の {size} 件"
    tab.click("#complaints .target")
    assert tab.text("#facts") == f"20代 · 回答 {tab.text('#complaints .value').strip()} 件"
    tab.click("#clear")
    tab.click("#trends .chart i:nth-child(3)")
    assert tab.text("#facts").startswith("2024年6月")
    assert "2024/06/" in tab.text("#sentences small")
    tab.open(path, 390)
    assert tab.value("document.documentElement.scrollWidth") <= 390
    tab.click("#complaints .target")
    assert tab.text("#panel:focus #sentences mark")
    assert tab.problems == []
