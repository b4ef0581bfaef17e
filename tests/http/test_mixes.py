"""What a musician asks of the service."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.http.client import Server
from tests.support import result, run, sox


@pytest.fixture(scope="module")
def boomy(server, clip, tmp_path_factory):
    """Its file and its id."""
    sox(clip, path := tmp_path_factory.mktemp("boomy") / "clip.wav", "bass", 12, 250, "pad", 1)
    return path, server.add(path.read_bytes())


def test_the_meters_are_measured_once_and_only_when_they_are_asked_for(clip, tmp_path):
    with Server(tmp_path) as server:
        track = server.add(clip.read_bytes())
        server.publish("level", track=track)
        assert "metered" not in server.log.read_text()
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: server.json("GET", f"/v1/tracks/{track}/meters"), range(4)))
        server.stop()
        server.start()
        again = server.ask("GET", f"/v1/tracks/{track}/meters")
        server.ask("GET", f"/v1/tracks/{track}/meters", If_None_Match=again.getheader("ETag"), status=304)
        assert answers == [again.json] * 4 and server.log.read_text().count("is being metered") == 1
        assert "sound" in server.command("verify").stdout


def test_every_answer_is_the_command_lines(server, track, clip, boomy, tmp_path):
    path, other = boomy
    meters, analysis = server.json("GET", f"/v1/tracks/{other}/meters"), result("analyze", path, "--meters")
    assert meters["clipping"] and all(meters[key] == analysis[key] for key in ("loudness", "clipping", "stereo", "key"))
    assert meters["findings"] + server.json("GET", f"/v1/tracks/{other}/mix")["findings"] == analysis["findings"]
    judged = server.json("GET", f"/v1/tracks/{other}/mix?eq=1k:0,4k:%2B6&reference={track}")
    wanted = result("analyze", path, "--eq", "1k:0,4k:+6", "--reference", clip)
    assert all(judged[key] == wanted[key] for key in ("balance", "sections", "findings", "peaks"))
    assert server.json("GET", f"/v1/tracks/{track}/comparison?with={other}") == result("compare", clip, path)
    for part, flag in (("tempo", "--tempo-map"), ("melody", "--melody"), ("drums", "--drums")):
        run("export", clip, flag, tmp_path / "notes.mid")
        assert server.ask("GET", f"/v1/tracks/{track}/{part}.mid").body == (tmp_path / "notes.mid").read_bytes()


def test_a_mistake_is_named(server, track, tmp_path):
    sox("-n", "-r", 44100, silence := tmp_path / "silence.wav", "trim", 0, 2)
    silent, missing = server.add(silence.read_bytes()), "0" * 64
    for path, status, words in (
        (f"{missing}/meters", 404, "no track with that id"),
        (f"{track}/mix?reference={missing}", 404, "reference: "),
        (f"{track}/mix?reference=%FF/..", 422, "id of a track"),
        (f"{track}/mix?reference={silent}", 422, "is silent"),
        (f"{track}/mix?eq=loud%FF", 422, "Hz:dB"),
        (f"{track}/comparison", 400, "with=ID"),
        (f"{track}/comparison?with={missing}", 404, "with: "),
        (f"{silent}/tempo.mid", 422, "no pulse"),
    ):
        assert words in server.json("GET", f"/v1/tracks/{path}", status=status)["detail"]
    assert server.json("GET", f"/v1/tracks/{silent}/comparison?with={silent}")["first"]["loudness"] is None
    server.ask("GET", f"/v1/tracks/{track}/meters", token=False, status=401)
