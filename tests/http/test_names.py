"""Finding tracks by name, and the names that their levels get."""

import json
import shutil
from urllib.parse import quote

import pytest

from tests.http.client import Server
from tests.support import refusal, run, sox

NAMES = ["Été indien.wav", "Éclair.wav", "STRASSE.wav", "Ночь 100%_a.wav", 'say "no".wav', "夜に駆ける.wav"]
NAMES += ["Łódź Øya Æon.wav", "Don\u2019t Stop.wav"]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("library"), "--workers", 0) as server:
        for name in NAMES:
            server.ask("POST", f"/v1/tracks?name={quote(name)}", name.encode())
        yield server


def found(server, text):
    """By the studio's search, which the plain list must agree with."""
    names = [each["track"]["name"] for each in server.json("GET", f"/v1/search?search={quote(text)}")["results"]]
    assert listed(server, text) == sorted(names)
    return sorted(names)


def listed(server, text):
    return sorted(track["name"] for track in server.json("GET", f"/v1/tracks?search={quote(text)}")["tracks"])


@pytest.mark.parametrize(
    ("text", "index"),
    [
        *[(text, 0) for text in ("été", "ÉTÉ", "ete", "e\u0301te\u0301 IND", "té")],
        *[(text, 1) for text in ("Éclair", "eclair", "clai")],
        ("straße", 2),
        ("ночь", 3),
        ('"no"', 4),
        ("夜", 5),
        ("駆ける", 5),
        *[(text, 6) for text in ("lodz oya aeon", "łódź", "æon")],
        *[(text, 7) for text in ("dont stop", "don't", "don\u2019t")],
    ],
)
def test_case_and_accents_do_not_count(text, index, library):
    assert found(library, text) == [NAMES[index]]


def test_signs_in_a_search_are_only_text(library):
    assert [listed(library, text) for text in ("0%_", "%", "e_e", "#", 'a" OR "e', "e*")] == [[NAMES[3]]] * 2 + [[]] * 4


def test_a_search_of_the_list_is_paged(library):
    first = library.json("GET", "/v1/tracks?search=.WAV&limit=4")
    rest = library.json("GET", f"/v1/tracks?search=.WAV&after={first['next']}")
    assert sorted(track["name"] for track in first["tracks"] + rest["tracks"]) == sorted(NAMES)


def test_the_index_follows_every_change_and_is_made_again_if_it_is_missing(tmp_path, clip):
    def search(text):
        return [each["track"]["id"] for each in server.json("GET", f"/v1/search?search={text}")["results"]]

    with Server(tmp_path) as server:
        first, second = server.add(clip.read_bytes()), server.add(clip.read_bytes()[:300000])
        server.ask("PATCH", f"/v1/tracks/{first}", {"title": "Aurora"})
        server.ask("PATCH", f"/v1/tracks/{first}", {"title": "Borealis"})
        server.ask("PUT", "/v1/levels/Canyon", {"track": first})
        assert [search(text) for text in ("aurora", "borealis", "canyon+boreal")] == [[], [first], [first]]
        server.ask("PUT", "/v1/levels/Canyon", {"track": second})
        server.ask("PATCH", "/v1/levels/Canyon", {"name": "Dunes"})
        assert [search(text) for text in ("canyon", "dunes")] == [[], [second]]
        assert [level["name"] for level in server.json("GET", "/v1/levels?search=D%C3%9C")["levels"]] == ["Dunes"]
        server.stop()
        server.store.execute("DELETE FROM searched_names")  # as an upgrade leaves it
        server.start()
        assert [search(text) for text in ("borealis", "dunes")] == [[first], [second]]
        server.ask("DELETE", "/v1/levels/Dunes")
        server.ask("DELETE", f"/v1/tracks/{first}")
        assert [search(text) for text in ("borealis", "dunes")] == [[], []]


def songs_named(folder, clip, *names):
    folder.mkdir(exist_ok=True)
    for number, name in enumerate(names):
        sox(clip, folder / name, "trim", number / 10, 2)
    return [folder / name for name in names]


def serving(folder, *songs):
    server = Server(folder, *songs)
    for _ in range(3 * len(songs)):
        server.process.stdout.readline()
    return server


def names_on(server):
    return sorted(level["name"] for level in server.json("GET", "/v1/levels")["levels"])


def names_in(bundle):
    return [level["name"] for level in json.loads((bundle / "index.json").read_text())["levels"]]


def test_a_track_has_one_name_on_a_server_and_in_a_bundle(tmp_path, clip):
    files = ("disco_00000.wav", "My.Song.wav", "Été (live).wav", "a b.wav", "a+b.wav", "夜 1.wav", "朝 1.wav")
    songs = songs_named(tmp_path / "music", clip, *files)
    run("export", *songs, "--bundle", tmp_path / "bundle", "--difficulty", "easy")
    with serving(tmp_path, *songs) as server:
        assert names_on(server) == names_in(tmp_path / "bundle")
        assert {"disco_00000", "My.Song", "ete-live", "a-b"} < set(names_on(server))
        assert len(names_on(server)) == len(files)


def test_the_first_releases_name_still_reaches_the_level(tmp_path, clip):
    (song,) = songs_named(tmp_path / "music", clip, "disco_00000.wav")
    with serving(tmp_path, song) as server:
        track = server.json("GET", "/v1/levels/disco-00000")["track"]
        assert server.publish("disco-00000", track=track, seed=5) == 2
        assert names_on(server) == ["disco_00000"]
        assert server.json("GET", "/v1/levels")["levels"][0]["alias"] == "disco-00000"
        for name in ("disco-00000", "disco_00000"):
            assert server.json("GET", f"/v1/levels/{name}/timeline", token=False)["seed"] == 5
        server.ask("POST", "/v1/levels/disco_00000/unpublish")
        server.ask("PATCH", "/v1/levels/disco_00000", {"name": "disco-00000"})  # as that release's store has it
        server.ask("POST", "/v1/levels/disco-00000/publish", {"revision": 2})
    with serving(tmp_path, song) as server:
        assert names_on(server) == ["disco-00000"]
        assert server.json("GET", "/v1/levels/disco_00000/timeline", token=False)["seed"] == 5
        server.ask("POST", "/v1/levels/disco_00000/unpublish")
        server.ask("DELETE", "/v1/levels/disco_00000")
        for name in ("disco-00000", "disco_00000"):  # revisions 1 and 2 may be cached under either
            assert server.json("PUT", f"/v1/levels/{name}", {"track": track})["revision"] == 3


def test_a_bundle_keeps_the_name_that_it_has(tmp_path, clip):
    (song,) = songs_named(tmp_path / "music", clip, "My Song.wav")
    bundle = tmp_path / "bundle"
    run("export", song, "--bundle", bundle)
    shutil.move(bundle / "my-song", bundle / "My Song")  # as the first release wrote it
    (bundle / "index.json").write_text((bundle / "index.json").read_text().replace("my-song", "My Song"))
    run("export", song, "--bundle", bundle, "--seed", 4)
    assert names_in(bundle) == ["My Song"]
    assert json.loads((bundle / "My Song/easy.json").read_text())["seed"] == 4


def test_a_name_in_a_bundle_stays_with_its_file(tmp_path, clip):
    def export(*sources):
        told = run("export", *sources, "--bundle", bundle, "--difficulty", "easy").stderr
        levels = json.loads((bundle / "index.json").read_text())["levels"]
        return {level["title"]: level["name"] for level in levels}, told

    music, bundle = tmp_path / "music", tmp_path / "bundle"
    first, *others = songs_named(music, clip, "Été (live).wav", "ete live.wav", "ete-live.wav", "ETE-LIVE.wav")
    assert export(first)[0] == {"Été (live)": "ete-live"}
    names, told = export(music)
    assert names["Été (live)"] == "ete-live"
    assert len(set(names.values())) == 4
    assert 'the name ete-live belongs to "Été (live)"' in told
    for number, song in enumerate([*others, first]):
        sox(clip, song, "trim", 1 + number / 10, 2)  # a new mix
        assert export(song)[0] == names
    assert export(music)[0] == names
    assert len(names_in(bundle)) == 4


def test_a_file_whose_name_is_a_levels_gets_it_first(tmp_path, clip):
    songs_named(tmp_path / "music", clip, "a b.wav", "a-b.wav")
    run("export", tmp_path / "music", "--bundle", tmp_path / "bundle", "--difficulty", "easy")
    assert json.loads((tmp_path / "bundle/a-b/easy.json").read_text())["track"]["title"] == "a-b"


def test_no_level_takes_the_place_of_the_index(tmp_path, clip):
    songs = songs_named(tmp_path / "music", clip, "index.json.wav", "song.wav")
    assert "would take the place of" in refusal("export", *songs, "--bundle", tmp_path / "bundle")
    assert names_in(tmp_path / "bundle") == ["song"]


def test_serving_a_file_again_says_if_its_level_is_unpublished(tmp_path, clip):
    (song,) = songs_named(tmp_path / "music", clip, "song.wav")
    with serving(tmp_path, song) as server:
        server.ask("POST", "/v1/levels/song/unpublish")
    with Server(tmp_path, song) as server:
        assert "song, is not published" in server.process.stdout.readline() + server.process.stdout.readline()
