"""A designer publishes, and a game fetches."""

import gzip
import hashlib
import re
from urllib.parse import urljoin

import numpy as np

from tests.http.client import API, Server
from tests.support import RATE, ROOT, SAMPLE, read_sound, result, run, sox, tool


def test_a_track_has_the_command_lines_results(server, track, clip, tmp_path):
    assert track == hashlib.sha256(clip.read_bytes()).hexdigest()
    assert (
        server.ask("GET", f"/v1/tracks/{track}/analysis").body.decode()
        == run("analyze", clip, "--spectrum", tmp_path / "s").stdout
    )
    assert server.ask("GET", f"/v1/tracks/{track}/spectrum").body == (tmp_path / "s").read_bytes()
    assert server.ask("GET", f"/v1/tracks/{track}/spectrum.png").body.startswith(b"\x89PNG")
    assert server.json("POST", "/v1/tracks", clip.read_bytes(), status=200)["status"] == "ready"


def test_the_served_audio_is_aligned_to_the_sample(server, track, clip, tmp_path):
    (tmp_path / "a.ogg").write_bytes(server.ask("GET", f"/v1/tracks/{track}/audio").body)
    sox(tmp_path / "a.ogg", tmp_path / "a.wav")
    served, source = read_sound(tmp_path / "a.wav"), read_sound(clip)
    assert len(served) == len(source)
    assert np.correlate(served[RATE - 2000 : 2 * RATE + 2000], source[RATE : 2 * RATE]).argmax() == 2000


def test_curl_can_upload_either_way(server, clip, tmp_path):
    for seconds, flags in (
        (1, ("--data-binary", f"@{tmp_path}/Mine.wav")),
        (2, ("-F", "x=y", "-F", f"file=@{tmp_path}/Mine.wav")),
    ):
        sox(clip, tmp_path / "Mine.wav", "trim", 0, seconds)
        tool(
            "curl",
            "-fs",
            "--noproxy",
            "*",
            "--oauth2-bearer",
            server.token,
            *flags,
            f"http://127.0.0.1:{server.port}/v1/tracks",
        )
        state = server.settled(hashlib.sha256((tmp_path / "Mine.wav").read_bytes()).hexdigest())
        assert (state["summary"]["duration"], state["title"]) == (seconds, "Mine" if seconds == 2 else "Untitled")


def test_publish_roll_back_and_unpublish(server, track, clip):
    base, hard = "/v1/levels/one", "/timeline?difficulty=hard"
    assert server.json("PUT", base, {"track": track, "seed": 7})["revision"] == 1
    server.ask("GET", base + hard, status=404, token=False)
    server.ask("GET", f"{base}/revisions/1{hard}", status=401, token=False)
    server.ask("POST", f"{base}/publish", {"revision": 1})
    first = server.ask("GET", base + hard, token=False)
    assert first.body.decode() == run("generate", clip, "--seed", 7, "--difficulty", "hard").stdout
    server.publish("one", track=track, seed=8, note="again")
    assert server.json("GET", base + hard, token=False)["seed"] == 8
    server.ask("POST", f"{base}/publish", {"revision": 1})
    assert server.ask("GET", base + hard, token=False).body == first.body
    history = server.json("GET", f"{base}/revisions")["revisions"]
    assert [(r["revision"], r["published"], r["note"]) for r in history] == [(2, False, "again"), (1, True, None)]
    assert server.json("GET", f"{base}/revisions/1/report?difficulty=hard")["fair"]
    server.ask("POST", f"{base}/publish", {"revision": 3}, status=404)
    server.ask("POST", f"{base}/unpublish")
    server.ask("GET", base + hard, status=404)
    pinned = server.ask("GET", f"{base}/revisions/1{hard}", token=False)
    assert pinned.body == first.body and "immutable" in pinned.getheader("Cache-Control")


def test_games_get_tags_gzip_ranges_and_cors(server, track):
    server.publish("game", track=track)
    path = "/v1/levels/game/timeline"
    plain, packed = (
        server.ask("GET", path, token=False),
        server.ask("GET", path, token=False, Accept_Encoding="br, gzip"),
    )
    assert gzip.decompress(packed.body) == plain.body == server.ask("GET", path, Accept_Encoding="gzip;q=0").body
    assert plain.getheader("ETag") == f'"{hashlib.sha256(plain.body).hexdigest()}"' != packed.getheader("ETag")
    server.ask("GET", path, status=304, If_None_Match=plain.getheader("ETag"))
    assert server.ask("HEAD", path).getheader("Content-Length") == str(len(plain.body))
    assert (
        server.ask("OPTIONS", path, token=False, Origin="https://game.example").getheader("Access-Control-Allow-Origin")
        == "*"
    )
    for source in (path, "/v1/levels/game/revisions/1/timeline"):
        link = urljoin(source, re.match("<(.*)>", server.ask("GET", source).getheader("Link"))[1])
        assert link == "/v1/levels/game/revisions/1/audio"
    audio = server.ask("GET", link, token=False).body
    for header, wanted in (("0-3", b"OggS"), ("-10", audio[-10:]), ("100-", audio[100:]), ("9-99999999", audio[9:])):
        assert server.ask("GET", link, status=206, Range=f"bytes={header}").body == wanted
    server.ask("GET", link, status=416, Range=f"bytes={len(audio)}-")
    server.ask("GET", link, status=200, Range="bytes=0-3", If_Range='"old"')
    assert server.ask("GET", "/v1/levels/game/spectrum", token=False).body.startswith(b"WBSPECTR")


def test_two_designers_cannot_overwrite_each_other(server, track):
    path, design = "/v1/levels/shared", {"track": track}
    tag = server.ask("PUT", path, design, If_None_Match="*").getheader("ETag")
    server.ask("PUT", path, design, status=412, If_None_Match="*")
    server.ask("PUT", path, design, If_Match=tag)
    assert "number 2" in server.json("PUT", path, design, status=412, If_Match=tag)["detail"]
    server.ask("DELETE", path, status=412, If_Match=tag)
    assert server.json("GET", path)["revision"] == 2


def test_stored_recipes_are_pinned_for_each_revision(server, track):
    server.ask("PUT", "/v1/recipes/house", {"extends": "harvest", "depth": 4})
    server.publish("pinned", track=track, recipe={"extends": "house"})
    assert server.json("PUT", "/v1/recipes/house", {"extends": "harvest", "depth": 6})["version"] == 2
    assert server.json("GET", "/v1/levels/pinned/revisions/1/recipe")["depth"] == 4
    assert [
        server.json("POST", "/v1/preview", {"track": track, "recipe": name})["level"]["depth"]
        for name in ("house", "house@1")
    ] == [6, 4]
    assert "circle" in server.json("PUT", "/v1/recipes/house", {"extends": "house"}, status=422)["detail"]
    assert [recipe["name"] for recipe in server.json("GET", "/v1/recipes")["recipes"]] == ["house"]
    server.ask("PUT", "/v1/recipes/assault", {}, status=409)
    assert server.json("GET", "/v1/recipes/assault")["recipe"] == result("recipe", "assault")
    server.ask("DELETE", "/v1/recipes/house")
    assert server.json("GET", "/v1/levels/pinned/timeline")["depth"] == 4


def test_a_stored_recipe_keeps_the_built_in_version_that_it_was_stored_on(server, track):
    def flattened(recipe):
        return server.json("POST", "/v1/preview", {"track": track, "recipe": recipe})["recipe"]

    recipe = {"extends": "harvest", "depth": 4}
    stored = server.json("PUT", "/v1/recipes/base", recipe)
    assert stored["built_in"] == f"harvest@{server.json('GET', '/v1/recipes/harvest')['version']}"
    assert server.json("PUT", "/v1/recipes/top", {"extends": "base"})["built_in"] is None
    assert flattened("top") == flattened(recipe)
    # As if the bare name had meant something else on the day that it was stored.
    server.store.execute("UPDATE recipes SET built_in = 'assault@1' WHERE name = 'base'")
    assert flattened("top") == flattened({**recipe, "extends": "assault@1"}) != flattened(recipe)
    assert server.json("GET", "/v1/recipes/base")["recipe"] == recipe
    for name in ("base", "top"):
        server.ask("DELETE", f"/v1/recipes/{name}")


def test_attachments_corrections_and_locks(server, track, clip):
    script = server.json("POST", "/v1/files", b"wait(3) cue('hello')")["id"]
    midi = server.json("POST", "/v1/files", (ROOT / "samples/slipstream.mid").read_bytes())["id"]
    assert server.ask("GET", f"/v1/files/{script}").body.startswith(b"wait")
    rules = [{"name": "tune", "on": {"midi": {"channel": 4}}, "spawn": "gem", "rate": 1}]
    made = server.json(
        "POST",
        "/v1/preview",
        {"track": track, "script": script, "midi": midi, "recipe": {"extends": "hyperspace", "rules": rules}},
    )
    assert made["level"]["cues"] == [{"name": "hello", "time": 3}]
    assert any(spawn["cause"]["source"] == "midi" for spawn in made["level"]["spawns"])
    server.publish("slow", track=track, tempo={"bpm": 66, "meter": 3})
    assert (
        server.json("GET", "/v1/levels/slow/timeline")["spawns"]
        == result("generate", clip, "--bpm", 66, "--meter", 3)["spawns"]
    )
    assert server.json("GET", "/v1/levels/slow/revisions/1")["recipe"]["tempo"] == {"bpm": 66, "meter": 3}
    locked = server.json("POST", "/v1/lock", {"track": track, "from": "2:1", "to": "4:1"})["recipe"]
    assert locked == {
        key: value for key, value in result("lock", clip, "--from", "2:1", "--to", "4:1").items() if key in locked
    }


def test_edits_are_made_and_undone_through_the_api(server, track):
    def edit(recipe, /, **change):
        return server.json("POST", "/v1/edit", {"track": track, "recipe": recipe, "edit": change})

    def spawns(recipe):
        return server.json("POST", "/v1/preview", {"track": track, "recipe": recipe})["level"]["spawns"]

    start = {"extends": "hyperspace@2"}
    before = spawns(start)
    gone = before[3]
    deleted = edit(start, action="delete", ids=[gone["id"]])["recipe"]
    assert spawns(deleted) == [spawn for spawn in before if spawn != gone]

    added = edit(deleted, action="add", spawns=[{"at": 1, "spawn": "gem", "x": 0.5}])
    moved = edit(added["recipe"], action="change", spawns=[{"id": added["placed"][0], "x": 0.6}])
    assert [(s["id"], s["x"]) for s in spawns(moved["recipe"]) if s.get("placed")] == [(moved["placed"][0], 0.6)]
    assert spawns(edit(moved["recipe"], action="forget")["recipe"]) == before

    switched = edit(moved["recipe"], action="switch", recipe="harvest")
    assert switched["recipe"]["extends"] == "harvest@2"
    assert spawns(switched["recipe"])

    for change, words in (({"action": "melt"}, "action"), ({"action": "delete", "ids": ["none"]}, "none")):
        body = {"track": track, "recipe": start, "edit": change}
        assert words in server.json("POST", "/v1/edit", body, status=422)["detail"]


def test_a_new_mix_keeps_the_recipe(server, track, clip, tmp_path):
    sox(clip, tmp_path / "new.wav", "pad", 0.25)
    server.ask(
        "PUT",
        "/v1/levels/mixed",
        {"track": track, "seed": 4, "recipe": {"extends": "assault", "cues": [{"at": 3, "name": "x"}]}},
    )
    saved = server.json("POST", "/v1/levels/mixed/remix", {"track": server.add((tmp_path / "new.wav").read_bytes())})
    assert (saved["revision"], saved["seed"], round(saved["recipe"]["cues"][0]["at"], 2)) == (2, 4, 3.25)


def test_lists_renames_and_deletes(tmp_path, clip):
    with Server(tmp_path) as server:
        track = server.add(clip.read_bytes())
        for name in "cab":
            server.publish(name, track=track)
        page = server.json("GET", "/v1/levels?limit=2")
        assert ([level["name"] for level in page["levels"]], page["next"]) == (["a", "b"], "b")
        assert server.json("GET", "/v1/levels?limit=2&after=b")["next"] is None
        server.ask("PATCH", f"/v1/tracks/{track}", {"title": "Robert'); DROP TABLE tracks;--"})
        assert [len(server.json("GET", f"/v1/tracks?search={word}")["tracks"]) for word in ("drop", "%25")] == [1, 0]
        server.ask("DELETE", f"/v1/tracks/{track}", status=409)
        server.ask("DELETE", "/v1/levels/a", status=409)
        for name in "abc":
            server.ask("POST", f"/v1/levels/{name}/unpublish")
        server.ask("PATCH", "/v1/levels/a", {"name": "b"}, status=409)
        server.ask("PATCH", "/v1/levels/a", {"name": "d"})
        assert server.json("PUT", "/v1/levels/a", {"track": track})["revision"] == 2  # 1 is cached for ever
        server.ask("DELETE", "/v1/levels/b")
        assert server.json("GET", "/v1/levels/d/revisions/1/timeline")["spawns"]  # whose bytes b shared
        for name in "acd":
            server.ask("DELETE", f"/v1/levels/{name}")
        server.ask("DELETE", f"/v1/tracks/{track}")
        assert server.store.blobs() == [] == server.store.execute("SELECT * FROM holds")


def test_a_track_on_the_command_line_is_published(tmp_path):
    with Server(tmp_path, SAMPLE, token=None) as server:
        assert "is loaded" in server.process.stdout.readline()
        assert server.json("GET", "/v1/levels/slipstream/timeline")["track"]["title"] == "Slipstream"


def test_the_openapi_file_has_every_route(server):
    table = (ROOT / "http/routes.c").read_text().replace('REVISION "', '"/v1/levels/{name}/revisions/{n}')
    table = table.replace(", REVISION,", ', "/v1/levels/{name}/revisions/{n}",').replace("{recipe}", "{name}")
    routes = set(re.findall(r'\{"([A-Z]+)", "(/[^"]*)"', table))
    assert routes == {(method.upper(), path) for path, methods in API["paths"].items() for method in methods}
    assert server.json("GET", "/schemas/openapi.json", token=False) == API
    assert "default-src 'none'" in server.ask("GET", "/", token=False).getheader("Content-Security-Policy")


def test_metrics_and_the_log_count_requests(server, track):
    server.ask("GET", "/nowhere%0Aforged", status=404)
    server.ask("GET", "/healthz", token=False)
    text = server.ask("GET", "/metrics").body.decode()
    assert re.search(r'warpbeat_requests_total\{method="POST",route="/v1/tracks",status="2xx"\} [1-9]', text)
    assert re.search(r'warpbeat_tracks\{status="ready"\} [1-9]', text)
    assert "GET /nowhere\\x0aforged" in server.log.read_text()
    assert server.token not in server.log.read_text()
