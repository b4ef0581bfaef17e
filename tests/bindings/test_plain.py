"""The library as it is built for a processor with no SSE, such as a phone's."""

import json

from tests.library.cases import Driver, assert_heard_alike
from tests.support import BUILD, ROOT, tool


def test_it_hears_a_real_song(song, tmp_path):
    build = BUILD.relative_to(ROOT) / "plain"
    tool("make", "-j2", f"BUILD={build}", "SSE=", "CFLAGS=-O1", "library", cwd=ROOT)
    sources = ROOT / "tests/library/driver.c", ROOT / build / "libwarpbeat.a"
    tool("cc", f"-I{ROOT}/bindings/library", *sources, "-lm", "-pthread", "-o", tmp_path / "driver")
    analysis = Driver(tmp_path / "driver").result("analyze", song[0], tmp_path / "heard.json")
    assert_heard_alike(json.loads(analysis), json.loads(song[1].read_text()))
