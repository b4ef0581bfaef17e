"""Several people at one level: who did what, requests that have gone stale, and finding things."""

import io
import wave

import numpy as np
import pytest

from tests.support import RATE, read_sound, sox


@pytest.fixture(scope="module")
def ana(server):
    return server.command("token", "create", "ana").stdout.split()[0]


def events_of(server, identity, after=0):
    activity = server.json("GET", f"/v1/activity/{identity}?after={after}")
    return [(each["action"], each["name"], each["revision"], each["author"]) for each in activity["events"]]


def test_a_token_knows_whose_it_is(server, ana):
    viewer = server.command("token", "create", "viewer", "--read-only").stdout.split()[0]
    assert server.json("GET", "/v1/me", token=ana) == {"name": "ana", "read_only": False}
    assert server.json("GET", "/v1/me", token=viewer) == {"name": "viewer", "read_only": True}
    server.ask("GET", "/v1/me", token=False, status=401)


def test_a_level_is_followed_through_a_rename_to_its_deletion(server, track, ana):
    identity = server.json("PUT", "/v1/levels/tracked?request=first", {"track": track}, token=ana)["level_id"]
    for _ in range(2):  # the second changes nothing, and so is no event
        server.ask("POST", "/v1/levels/tracked/publish", {"revision": 1}, token=ana)
    server.ask("POST", "/v1/levels/tracked/unpublish")
    server.ask("PATCH", "/v1/levels/tracked", {"name": "moved"}, token=ana)
    assert events_of(server, identity) == [
        ("save", "tracked", 1, "ana"),
        ("publish", "tracked", 1, "ana"),
        ("unpublish", "tracked", None, "WARPBEAT_TOKEN"),
        ("rename", "moved", None, "ana"),
    ]
    activity = server.json("GET", f"/v1/activity/{identity}")
    assert (activity["level"]["name"], activity["events"][0]["request"]) == ("moved", "first")
    assert events_of(server, identity, after=4) == []
    server.ask("DELETE", "/v1/levels/moved", token=ana)
    assert server.json("GET", f"/v1/activity/{identity}")["level"] is None
    assert events_of(server, identity, after=4) == [("delete", "moved", None, "ana")]


def test_a_namesake_is_not_taken_for_the_level(server, track):
    identity = server.json("PUT", "/v1/levels/namesake", {"track": track})["level_id"]
    server.ask("PATCH", "/v1/levels/namesake", {"name": "original"})
    other = server.json("PUT", "/v1/levels/namesake", {"track": track, "seed": 9})
    assert (other["revision"], other["level_id"] != identity) == (1, True)
    for method, suffix, body in (
        ("PUT", "", {"track": track}),
        ("PATCH", "", {"name": "other"}),
        ("DELETE", "", None),
        ("POST", "/publish", {"revision": 1}),
        ("POST", "/remix", {"track": track}),
    ):
        server.ask(method, f"/v1/levels/namesake{suffix}?if_id={identity}", body, status=412, If_Match='"1"')
    server.ask("PUT", f"/v1/levels/original?if_id={identity}", {"track": track}, If_Match='"1"')


def test_a_publication_can_depend_on_what_is_on_the_air(server, track):
    server.publish("aired", track=track)
    server.publish("aired", track=track, seed=2)
    server.ask("POST", "/v1/levels/aired/publish?if_published=1", {"revision": 1}, status=412)
    server.ask("POST", "/v1/levels/aired/unpublish?if_published=0", status=412)
    server.ask("POST", "/v1/levels/aired/unpublish?if_published=two", status=400)
    assert server.json("POST", "/v1/levels/aired/publish?if_published=2", {"revision": 1})["published"] == 1


def test_only_its_last_level_takes_back_a_name_that_was_published(server, track):
    server.publish("famous", track=track)
    server.ask("POST", "/v1/levels/famous/unpublish")
    server.ask("PATCH", "/v1/levels/famous", {"name": "obscure"})
    server.ask("PUT", "/v1/levels/usurper", {"track": track})
    server.ask("PATCH", "/v1/levels/usurper", {"name": "famous"}, status=409)
    server.ask("PATCH", "/v1/levels/obscure", {"name": "famous"})


def test_the_history_says_what_each_revision_changed(server, track):
    server.ask("PUT", "/v1/levels/told", {"track": track})
    first = server.json("GET", "/v1/levels/told/revisions/1/timeline")["spawns"][0]
    edit = {"action": "delete", "ids": [first["id"]]}
    recipe = server.json("POST", "/v1/edit", {"track": track, "edit": edit})["recipe"]
    recipe |= {"tempo": {"meter": 3}, "rules": [{"name": "phrases", "density": 0.5}]}
    server.ask("PUT", "/v1/levels/told", {"track": track, "seed": 5, "recipe": recipe})
    server.ask("PUT", "/v1/levels/told", {"track": track, "seed": 5, "recipe": recipe})
    same, changed, oldest = server.json("GET", "/v1/levels/told/revisions?changes=true")["revisions"]
    assert server.json("GET", "/v1/levels/told/revisions?changes=1")["revisions"][1] == changed
    server.ask("GET", "/v1/levels/told/revisions?changes=all", status=400)
    role = recipe["difficulties"]["normal"]["deleted"][0]["role"]
    assert (same["changes"], oldest["changes"]) == ([], None)
    assert changed["changes"] == [
        "Seed: 1 → 5",
        f"At normal, the {role} at {first['time']:.2f} s: deleted",
        "Grid, meter: 3",
        'Rule "phrases", density: 0.5',
    ]


def test_a_revision_is_made_again_whatever_becomes_of_its_stored_recipes(server, track):
    def design_of_revision():
        design = server.json("GET", "/v1/levels/housed/revisions/1/design")
        assert server.json("POST", "/v1/preview", design)["level"] == saved
        return design

    server.ask("PUT", "/v1/recipes/ground", {"extends": "hyperspace", "warning": 1.5})
    server.ask("PUT", "/v1/recipes/house", {"extends": "ground", "density": 0.5})
    server.ask("PUT", "/v1/levels/housed", {"track": track, "recipe": {"extends": "house", "gap": 0.1}})
    saved = server.json("GET", "/v1/levels/housed/revisions/1/timeline")
    server.ask("PUT", "/v1/recipes/house", {"extends": "ground", "density": 2})
    assert design_of_revision()["recipe"] == {"extends": "house@1", "gap": 0.1}
    server.ask("PUT", "/v1/recipes/ground", {"extends": "assault"})
    assert design_of_revision()["copy_of"] == "house"
    server.ask("DELETE", "/v1/recipes/house")
    assert design_of_revision()["copy_of"] == "house"


def test_a_search_ignores_case_and_accents_and_ranks(server, clip, tmp_path):
    titles = ["Variété", "Un été indien", "Étés", "Été", "ÉCLAIR", "Straße", "Москва"]
    tracks = {}
    for index, title in enumerate(titles):
        sox(clip, tmp_path / "a.wav", "trim", 0, 1 + index / 10)
        tracks[title] = server.add((tmp_path / "a.wav").read_bytes())
        server.ask("PATCH", f"/v1/tracks/{tracks[title]}", {"title": title})
    server.ask("PUT", "/v1/levels/boss-fight", {"track": tracks["Straße"]})

    def found(query):
        return [each["track"]["title"] for each in server.json("GET", f"/v1/search?{query}")["results"]]

    assert found("search=ete") == found("search=%C3%89T%C3%89") == ["Été", "Étés", "Un été indien", "Variété"]
    assert found("search=e%CC%81clair") == ["ÉCLAIR"]
    assert found("search=%D0%9C%D0%9E%D0%A1") == ["Москва"]
    assert found("search=FIGHT+strasse") == ["Straße"]
    assert found("search=fight+ete") == found("search=%FFx") == []
    assert found("limit=2") == ["Москва", "Straße"]
    page = server.json("GET", "/v1/search?search=ete&limit=1&after=1")
    assert (page["results"][0]["track"]["title"], page["total"], page["next"]) == ("Étés", 4, 2)
    assert [level["name"] for level in server.json("GET", "/v1/search?search=boss")["results"][0]["levels"]] == [
        "boss-fight"
    ]


def test_an_excerpt_is_the_served_audio_to_the_sample(server, track, tmp_path):
    (tmp_path / "a.ogg").write_bytes(server.ask("GET", f"/v1/tracks/{track}/audio").body)
    sox("-D", tmp_path / "a.ogg", tmp_path / "whole.wav")
    server.ask("PUT", "/v1/levels/heard", {"track": track})
    public = "/v1/levels/heard/revisions/1/audio.wav?from=3"
    server.ask("GET", public, token=False, status=401)
    server.ask("POST", "/v1/levels/heard/publish", {"revision": 1})
    excerpt = server.ask("GET", public, token=False).body
    assert excerpt == server.ask("GET", f"/v1/tracks/{track}/audio.wav?from=3").body
    with wave.open(io.BytesIO(excerpt)) as sound:
        assert (sound.getframerate(), sound.getnchannels(), sound.getnframes()) == (RATE, 2, 5 * RATE)
    (tmp_path / "excerpt.wav").write_bytes(excerpt)
    assert np.array_equal(read_sound(tmp_path / "excerpt.wav"), read_sound(tmp_path / "whole.wav")[3 * RATE :])
    server.ask("GET", f"/v1/tracks/{track}/audio.wav?from=8", status=404)
    server.ask("GET", f"/v1/tracks/{track}/audio.wav?from=-1", status=400)
