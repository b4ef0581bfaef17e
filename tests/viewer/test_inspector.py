"""The inspector of a real window, over HTTP and in Chromium."""

import base64
import contextlib
import http.client
import io
import json
import re
import socket
import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.support import ROOT, refusal, save, wait_until

# Its layout is odd, so that any rewriting would show.
LOOK = """{ "format": "warpbeat.look",\r
\t"extends" : "base.look.json",\r
\t"values": {\r
\t\t"amount": {"min":0, "value":1.50, "max":4, "about": "<b>How much</b> é"},\r
\t\t"paint":   "#FF8000",\r
\t\t"swell": "kick * 2"\r
\t}\r
}"""
SHADER = """/*{"INPUTS": [{"NAME": "red", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1}]}*/
void mainImage(out vec4 colour, in vec2 place) { colour = vec4(red, place.y / iResolution.y, 0.0, 1.0); }
"""


class Inspector:
    def __init__(self, window):
        self.window = window
        self.port = int(re.search(r"inspector is at http://127.0.0.1:(\d+)/", window.log.read_text())[1])
        self.look = self.ask("/state")["look"]["id"]

    def fetch(self, path, body=None, status=200, **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            response.content = response.read()
        assert response.status == status, response.content
        return response

    def ask(self, path, body=None, **options):
        return json.loads(self.fetch(path, None if body is None else json.dumps(body), **options).content)

    def tune(self, path, status=200, **body):
        return self.ask(path, {"look": self.look, **body}, status=status)

    def changes(self):
        return {each["name"]: each["value"] for each in self.ask("/state")["look"]["values"] if each["is_changed"]}

    def pictures(self):
        found = self.ask("/buffers", {})["buffers"]
        return {each["name"]: np.asarray(Image.open(io.BytesIO(base64.b64decode(each["png"])))) for each in found}


@pytest.fixture
def look(tmp_path):
    values = {"place": [1, 2, 3], "inherited": {"value": 1, "min": -2, "max": 2}, "snow": 200}
    sections = [{"when": list("ABCDEFGH"), "values": {"inherited": -1.5}}]
    save(tmp_path / "base.look.json", {"extends": "tunnel", "values": values, "sections": sections})
    (tmp_path / "mine.json").write_bytes(LOOK.encode())
    return tmp_path / "mine.json"


@pytest.fixture
def inspect(play, clip):
    @contextlib.contextmanager
    def start(*flags):
        with play(clip, "--inspect", 0, "--from", 3, *flags) as window:
            window.press("p", "pause at")
            yield Inspector(window)

    return start


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.with_suffix(".new").write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    path.with_suffix(".new").rename(path)


def test_it_shows_the_frame_and_only_to_its_own_page(inspect, clip):
    with inspect() as page:
        time = float(re.findall(r"pause at ([\d.]+)", page.window.log.read_text())[-1])
        state = wait_until(lambda: (state := page.ask("/state"))["passes"] and state)
        assert state["clock"]["time"] == pytest.approx(time, abs=0.01)
        assert state["signals"]["time"] == pytest.approx(time, abs=0.01)
        assert state["signals"]["bpm"] == pytest.approx(132, abs=1)
        assert state["signals"]["beat_phase"] == pytest.approx(state["clock"]["beat"] % 1, abs=0.01)
        assert len(state["passes"]) > 2 and all(each["cpu_ms"] > 0 for each in state["passes"])
        assert state["counts"] and state["spawns"]["count"] == len(state["spawns"]["first"]) > 0
        assert sum(picture.std() > 5 for picture in page.pictures().values()) > 2

        own = f"http://127.0.0.1:{page.port}"
        assert "default-src 'none'" in page.fetch("/").getheader("Content-Security-Policy")
        page.fetch("/", **{"Sec-Fetch-Site": "cross-site"})
        page.fetch("/state", Origin=own)
        page.fetch("/", status=403, Host="example.test")
        for headers in ({"Origin": "http://example.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
            page.fetch("/state", status=403, **headers)
            page.fetch("/reset", json.dumps({"look": page.look}), status=403, **headers)
        for path in ("/save", "/viewer/inspect/server.c", "/studio/main.js"):
            page.fetch(path, status=404)
        for body, status in (("{", 400), (" " * 100000 + "{}", 400), ("[]", 422), ('{"look": 1}', 422)):
            page.fetch("/set", body, status=status)
        assert "download" in page.tune("/save", status=409)["detail"]

        second = refusal("play", clip, "--inspect", page.port, env=page.window.environment)
        assert f"cannot listen on port {page.port}" in second and "in use" in second
        page.window.do("search", "--name", "Warpbeat", "windowfocus", "--sync")
        idle = socket.create_connection(("127.0.0.1", page.port))  # which must not keep the viewer from quitting
    idle.close()


def test_saving_changes_only_the_values(inspect, look):
    base = look.with_name("base.look.json").read_bytes()
    with inspect("--look", look) as page:
        for name, value in (("amount", 2.25), ("paint", "#ff8000"), ("swell", "snare"), ("inherited", -1)):
            page.tune("/set", name=name, value=value)
        assert "kikc" in page.tune("/set", status=422, name="amount", value="kikc")["detail"]
        for name, value in (("other", 1), ("amount", None), ("amount", {"value": 1}), ("place", [[]])):
            page.tune("/set", status=422, name=name, value=value)
        page.tune("/reset", name="swell")
        assert page.changes() == {"amount": 2.25, "inherited": -1}

        look.chmod(0o444)
        assert "read-only" in page.tune("/save", status=409)["detail"]
        look.chmod(0o640)
        assert look.read_bytes() == LOOK.encode()
        saved = LOOK.replace("1.50", "2.25").replace('* 2"', '* 2",\r\n\t\t"inherited": -1')
        for _ in range(2):
            values = page.tune("/save")["look"]["values"]
            assert look.read_bytes() == saved.encode() and not page.changes()
        assert {"name": "inherited", "value": -1, "saved": -1, "is_changed": False, "min": -2, "max": 2} in values
        page.tune("/set", name="amount", value=3)
        page.tune("/save")
        assert look.read_bytes() == saved.replace("2.25", "3").encode()
    assert look.with_name("base.look.json").read_bytes() == base and look.stat().st_mode & 0o777 == 0o640
    assert "not saved" not in page.window.log.read_text()


def test_unsaved_values_outlast_what_changes_under_them(inspect, look, recipe):
    path = recipe(look=look.name)
    with inspect("--recipe", path) as page:
        for name, value in (("amount", 2), ("swell", "hat"), ("place", [0, "kick", 0])):
            page.tune("/set", name=name, value=value)
        edit(look, '"kick * 2"', '"kick * 3"')
        page.window.expect("Look: mine.json")
        assert page.changes() == {"amount": 2, "place": [0, "kick", 0]}
        assert 'swell, "hat", was dropped' in page.ask("/state")["look"]["notes"][0]

        edit(look, '"kick * 3"', '"kick * 3",')
        broken = look.read_bytes()
        assert "line 7" in wait_until(lambda: page.ask("/state").get("problem"))
        assert "has changed" in page.tune("/save", status=409)["detail"] and look.read_bytes() == broken
        edit(look, '"kick * 3",', '"kick * 3"')
        page.window.expect("Look: mine.json")

        recipe(look="tunnel").rename(path)
        page.window.expect("Look: tunnel")
        assert "gone on to tunnel" in page.tune("/save", status=409)["detail"] and not page.changes()
        recipe(look=f"./{look.name}").rename(path)
        page.window.expect("Look: mine.json")
        page.tune("/reset", name="place")
        assert page.changes() == {"amount": 2}
    assert re.search(r'mine.json: these values were not saved: \{"amount": ?2\}', page.window.log.read_text())


def test_a_shader_changes_at_once_and_is_extended_by_its_download(inspect, still, tmp_path):
    shader = tmp_path / "my shader.glsl"
    shader.write_text(SHADER)

    def last_picture():
        return list(page.pictures().values())[-1].astype(int)

    with inspect("--look", shader, "--view", "show") as page:
        before = last_picture()
        assert before[:10, :, 1].mean() > before[-10:, :, 1].mean() + 50  # so it is the right way up
        page.tune("/set", name="red", value=1)
        wait_until(lambda: last_picture()[..., 0].mean() > before[..., 0].mean() + 50)
        page.tune("/save", status=409)
        download = page.tune("/download")
    assert shader.read_text() == SHADER and download["name"] == "my shader-tuned.json"
    (tmp_path / download["name"]).write_text(download["text"])
    assert still("--at", 2, "--view", "show", "--look", tmp_path / download["name"])[..., 0].mean() > 100


def test_the_page_in_chromium(inspect, look):
    with inspect("--look", look) as page:
        command = ["node", "tests/viewer/inspector_page.js", f"http://127.0.0.1:{page.port}/"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr[-4000:]
    saved = LOOK.replace("1.50", "2.5").replace("#FF8000", "#00ff80").replace('* 2"', '* 2",\r\n\t\t"snow": 0')
    assert look.read_bytes() == saved.encode()
