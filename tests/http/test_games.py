"""Charts and levels of events through the service, from a preview to a game's own files."""

import gzip
import json

import pytest

from tests.cli.songs import assert_faithful, read_song
from tests.support import DIFFICULTIES, files_in, refusal, result, run, save, sox

GAMES = ("keys", "events")


@pytest.fixture(scope="module", params=GAMES)
def game(request, server, track):
    """The name of a game, of its built-in recipe, and of a published level that was made with that."""
    server.publish(request.param, track=track, recipe=request.param)
    return request.param


def timelines(server, name):
    return {tier: server.json("GET", f"/v1/levels/{name}/timeline?difficulty={tier}") for tier in DIFFICULTIES}


def test_a_game_fetches_what_the_command_makes(server, game, clip):
    for tier, level in timelines(server, game).items():
        assert level == result("generate", clip, "--recipe", game, "--difficulty", tier)
        assert level["game"] == game and level["spawns" if game == "keys" else "cues"]
    packed = server.ask("GET", f"/v1/levels/{game}/timeline?difficulty=expert", token=False, Accept_Encoding="gzip")
    assert json.loads(gzip.decompress(packed.body)) == level


def test_a_revision_has_every_part(server, track, game, tmp_path):
    revision = f"/v1/levels/{game}/revisions/1"
    level = save(tmp_path / "level.json", server.json("GET", f"{revision}/timeline"))
    report = server.json("GET", f"{revision}/report")
    assert report == result("check", level, "--json") and report["game"] == game
    assert server.json("GET", revision)["fair"]
    assert server.json("GET", f"{revision}/recipe")
    assert server.ask("GET", f"{revision}/audio").body.startswith(b"OggS")
    assert server.ask("GET", f"{revision}/audio.wav?from=1&to=2").body.startswith(b"RIFF")
    assert server.ask("GET", f"{revision}/spectrum").body == server.ask("GET", f"/v1/tracks/{track}/spectrum").body


def test_a_revisions_design_gives_its_level_again(server, game):
    design = server.json("GET", f"/v1/levels/{game}/revisions/1/design")
    body = {key: design[key] for key in ("track", "seed", "recipe")}
    preview = server.json("POST", "/v1/preview", {**body, "editor": True})
    assert preview["level"] == server.json("GET", f"/v1/levels/{game}/timeline")
    assert not any("error" in each for each in server.json("POST", "/v1/check", body)["difficulties"])


def test_its_recipe_is_built_in_and_can_be_extended(server, track, game):
    assert server.json("GET", f"/v1/recipes/{game}")["recipe"] == result("recipe", game)
    stored = server.json("PUT", f"/v1/recipes/our-{game}", {"extends": game, "density": 0.5})
    assert stored["built_in"] == f"{game}@1"
    assert server.json("POST", "/v1/preview", {"track": track, "recipe": f"our-{game}"})["level"]["game"] == game


def test_a_level_changes_its_game_and_rolls_back(server, track):
    for recipe in ("hyperspace", "keys", "events"):
        server.publish("changing", track=track, recipe=recipe)
    for revision, name in ((1, "ship"), (2, "keys"), (3, "events")):
        server.ask("POST", "/v1/levels/changing/publish", {"revision": revision})
        assert server.json("GET", "/v1/levels/changing/timeline").get("game", "ship") == name


def test_a_level_is_carried_to_a_new_mix(server, track, game, quieter_track):
    server.publish(f"{game}-mixed", track=track, recipe=game)
    revision = server.json("POST", f"/v1/levels/{game}-mixed/remix", {"track": quieter_track})["revision"]
    level = server.json("GET", f"/v1/levels/{game}-mixed/revisions/{revision}/timeline")
    assert (level["game"], level["track"]["id"]) == (game, quieter_track)


@pytest.fixture(scope="module")
def quieter_track(server, clip):
    return server.add(sox(clip, "-t", "flac", "-", "gain", -2))


def test_notes_that_clash_are_not_saved(server, track):
    recipe = {"extends": "keys", "spawns": [{"at": 3, "lane": 1}, {"at": 3.02, "lane": 1}]}
    assert "lane 1" in server.json("PUT", "/v1/levels/clash", {"track": track, "recipe": recipe}, status=422)["detail"]


def test_a_served_level_exports_as_its_track_does(server, game, clip, tmp_path):
    url = f"{server.url}/v1/levels/{game}"
    assert run("export", url, "--csv", "-").stdout == run("export", clip, "--recipe", game, "--csv", "-").stdout
    run("export", url, "--bundle", tmp_path)
    assert json.loads(files_in(tmp_path)["index.json"])["levels"][0]["game"] == game
    if game == "events":
        assert "is for the events game" in refusal("export", url, "--osu", tmp_path / "song.osz")


def test_an_edited_chart_becomes_a_song(server, track, tmp_path):
    edit = {"action": "add", "spawns": [{"at": 4.1, "lane": 5, "duration": 0.7}]}
    body = {"track": track, "recipe": {"extends": "keys", "lanes": 6}, "difficulty": "hard", "edit": edit}
    edited = server.json("POST", "/v1/edit", body)
    server.publish("edited", track=track, recipe=edited["recipe"])
    url = f"{server.url}/v1/levels/edited"
    run("export", url, "--osu", tmp_path / "song.osz", "--stepmania", tmp_path / "sm")
    song = read_song(tmp_path, timelines(server, "edited"))
    assert edited["placed"][0] in [note["id"] for note in song.levels["hard"]["spawns"]]
    assert_faithful(song)
    assert (tmp_path / "sm/song.ogg").read_bytes() == server.ask("GET", "/v1/levels/edited/audio").body
    assert "--recipe cannot" in refusal("export", url, "--recipe", "keys", "--osu", tmp_path / "song.osz", status=2)
