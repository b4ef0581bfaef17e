"""HTTP as real clients speak it: conditions, origins, and addresses that have gone."""

import gzip
import re
import socket

import pytest

from tests.http.client import API, Server
from tests.support import tool

GODOT_SCRIPT = """extends SceneTree
func _initialize():
    var request = HTTPRequest.new()
    root.add_child(request)
    yield(self, "idle_frame")
    var sent = []
    for _turn in 2:
        request.request("%s", sent)
        var answer = yield(request, "request_completed")
        print("result ", answer[0], " status ", answer[1])
        for header in answer[2]:
            if header.begins_with("ETag: "):
                sent = ["If-None-Match: " + header.trim_prefix("ETag: ")]
    quit()
"""


@pytest.fixture(scope="module")
def game(server, track):
    server.publish("game", track=track)
    return "/v1/levels/game"


@pytest.mark.parametrize("part", ["timeline", "audio"])
def test_a_304_promises_no_body(part, server, game):
    tag = server.ask("GET", f"{game}/{part}").getheader("ETag")
    for given in (tag, f"W/{tag}", f'"other", {tag}', "*"):
        reply = server.ask("GET", f"{game}/{part}", status=304, If_None_Match=given, token=False)
        assert reply.getheader("Content-Length") in (None, "0")
        assert (reply.getheader("ETag"), reply.getheader("Cache-Control")) == (tag, "public, no-cache")
    server.ask("GET", f"{game}/{part}", status=200, If_None_Match=f'"x{tag[1:]}')


def test_godot_gets_its_304(server, game, tmp_path):
    """If it waited for a body, it would fail when the server dropped the idle connection."""
    (tmp_path / "fetch.gd").write_text(GODOT_SCRIPT % f"{server.url}{game}/timeline")
    printed = tool("godot3-server", "--script", "fetch.gd", cwd=tmp_path, timeout=120).decode()
    assert re.findall(r"result (\d+) status (\d+)", printed) == [("0", "200"), ("0", "304")]


@pytest.mark.parametrize("part", ["/timeline", "/audio", ""])
def test_if_match_applies_to_get_and_takes_a_list(part, server, game):
    tag = server.ask("GET", game + part).getheader("ETag")
    for given in (tag, f'"a,b" ,{tag}', "*"):
        server.ask("GET", game + part, status=200, If_Match=given)
    for given in ('"other"', f"W/{tag}", '"*"'):
        server.ask("GET", game + part, status=412, If_Match=given)
    server.ask("GET", game + part, status=412, If_Match='"other"', If_None_Match=tag)


@pytest.mark.parametrize("part", ["timeline", "audio"])
def test_if_range_needs_the_very_tag(part, server, game):
    tag = server.ask("GET", f"{game}/{part}").getheader("ETag")
    server.ask("GET", f"{game}/{part}", status=206, Range="bytes=0-3", If_Range=tag)
    for given in (f"W/{tag}", "*", "Thu, 01 Jan 2099 00:00:00 GMT", f'"other", {tag}'):
        server.ask("GET", f"{game}/{part}", status=200, Range="bytes=0-3", If_Range=given)


@pytest.mark.parametrize("path", ["/v1/levels/listed", "/v1/recipes/listed"])
def test_a_write_takes_a_list_of_versions(path, server, track):
    body = {"track": track} if "levels" in path else {"extends": "harvest"}
    server.ask("PUT", path, body, status=412, If_Match="*")
    server.ask("PUT", path, body, If_None_Match="*")
    server.ask("PUT", path, body, If_Match='"7", "1"')
    server.ask("PUT", path, body, status=412, If_Match='"1", "3"')
    server.ask("PUT", path, body, status=412, If_None_Match='"1", "2"')
    for given in ('W/"2"', "3"):  # as the first release took them
        server.ask("PUT", path, body, If_Match=given)
    server.ask("DELETE", path, status=412, If_Match='"3"')
    head = f"DELETE {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as link:
        link.sendall(f'{head}If-Match: "9"\r\nif-match: "4"\r\n\r\n'.encode())
        assert b" 204 " in link.recv(100)


def test_a_thing_with_no_tag_matches_none(server, track):
    server.ask("PATCH", f"/v1/tracks/{track}", {"title": "Other"}, status=412, If_Match='"1"')
    server.ask("DELETE", f"/v1/tracks/{track}", status=412, If_Match='"1"')
    assert server.json("GET", f"/v1/tracks/{track}", If_Match="*")["title"] == "clip"


def test_a_stale_save_is_refused_before_it_is_generated(server, track, game):
    """Generating it would have found the script's mistake."""
    design = {"track": track, "script": server.json("POST", "/v1/files", b"error('mine')")["id"]}
    server.ask("PUT", game, design, status=422)
    server.ask("PUT", game, design, status=412, If_Match='"99"')
    server.ask("PUT", f"{game}?if_published=0", design, status=412)
    server.ask("POST", f"{game}/remix", {"track": "0" * 64}, status=412, If_Match='"99"')


def test_with_no_token_a_published_level_answers_any_origin(tmp_path, clip):
    with Server(tmp_path, token=None) as server:
        track = server.add(clip.read_bytes())
        server.publish("a", track=track)
        server.ask("PUT", "/v1/levels/a", {"track": track})
        for origin in ("null", "https://localhost", "capacitor://localhost", "https://game.example"):
            for path in ("timeline", "audio", "revisions/1/timeline"):
                for method in ("OPTIONS", "GET"):
                    reply = server.ask(method, f"/v1/levels/a/{path}", Origin=origin)
                    assert reply.getheader("Access-Control-Allow-Origin") == "*"
                    assert "Retry-After" in reply.getheader("Access-Control-Expose-Headers")
            server.ask("GET", "/v1/levels/a/revisions/2/timeline", status=401, Origin=origin)
            server.ask("GET", "/v1/levels/a", status=403, Origin=origin)


def test_a_game_never_gets_a_timeline_that_has_been_replaced(server, track):
    def seed(path="timeline", **options):
        reply = server.ask("GET", f"/v1/levels/again/{path}", token=False, Accept_Encoding="gzip", **options)
        return reply.status == 200 and int(re.search(rb'"seed": (\d+)', gzip.decompress(reply.body))[1])

    for number in (1, 2):
        server.publish("again", track=track, seed=number)
        assert seed() == seed() == seed(f"revisions/{number}/timeline") == number
    server.ask("POST", "/v1/levels/again/publish", {"revision": 1})
    assert seed() == 1
    server.ask("POST", "/v1/levels/again/unpublish")
    seed(status=404)
    assert seed("revisions/2/timeline") == 2
    server.ask("DELETE", "/v1/levels/again")
    seed("revisions/2/timeline", status=404)


def test_a_deleted_levels_addresses_are_missing_and_not_private(server, track):
    def status_of(name, revision):
        path = f"/v1/levels/{name}/revisions/{revision}/audio"
        return server.ask("GET", path, token=False, status=(200, 401, 404)).status

    for name in ("deleted", "renamed"):
        server.publish(name, track=track)
        server.ask("POST", f"/v1/levels/{name}/unpublish")
    server.ask("PUT", "/v1/levels/scrapped", {"track": track})
    server.ask("PATCH", "/v1/levels/renamed", {"name": "elsewhere"})
    for name in ("deleted", "scrapped"):
        server.ask("DELETE", f"/v1/levels/{name}")
    assert [status_of(name, 1) for name in ("deleted", "renamed", "scrapped", "never")] == [404, 404, 404, 401]
    server.ask("PUT", "/v1/levels/deleted", {"track": track})
    assert [status_of("deleted", number) for number in (1, 2, 3)] == [404, 401, 401]


def test_each_operation_has_an_id_of_its_own():
    ids = [operation["operationId"] for methods in API["paths"].values() for operation in methods.values()]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch("[a-z][A-Za-z]+", each) for each in ids)
