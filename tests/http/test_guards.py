"""Who is let in, and what bad input gets."""

import contextlib
import re
import time

import pytest

from tests.http.client import API, Server
from tests.support import ROOT, ffmpeg, refusal, wait_until


def test_every_private_route_needs_a_token_and_writes_need_more(server):
    reader = server.command("token", "create", "reader", "--read-only").stdout.strip()
    for path, methods in API["paths"].items():
        for method, operation in methods.items():
            request = method.upper(), re.sub(r"\{\w+\}", "1", path)
            if operation.get("security") != []:
                server.ask(*request, status=401, token=False)
                server.ask(*request, status=401, token="guess")
            if method != "get" and path not in (
                "/v1/preview",
                "/v1/lock",
                "/v1/edit",
                "/v1/check",
                "/v1/remix",
                "/v1/merge",
            ):
                server.ask(*request, status=403, token=reader)
    server.ask("GET", "/v1/tracks", token=reader)


def test_tokens_are_hashed_and_revoked_at_once(tmp_path):
    with Server(tmp_path, token=None) as server:
        server.ask("GET", "/v1/tracks")
        secret = server.command("token", "create", "ana").stdout.strip()
        server.ask("GET", "/v1/tracks", status=401)
        server.ask("GET", "/v1/tracks", token=secret)
        assert "ana" in server.store.dump() and secret not in server.store.dump()
        assert "already" in server.command("token", "create", "ana", status=1).stderr
        server.command("token", "revoke", "ana")
        server.ask("GET", "/v1/tracks", status=401, token=secret)
        server.ask("GET", "/v1/tracks", status=401)
        assert re.match("ana +revoked", server.command("token", "list").stdout)


def test_with_no_token_no_web_page_can_drive_it(tmp_path):
    assert "needs a token" in refusal("serve", "--data", tmp_path / "other", "--listen", "0.0.0.0", "--port", 0)
    with Server(tmp_path, token=None) as server:
        for headers in (
            {"Host": "evil.example"},
            {"Host": "localhost.evil.example"},
            {"Origin": "http://evil.example"},
            {"Origin": "null"},
            {"Origin": "http://localhost:1"},
            {"Sec_Fetch_Site": "cross-site"},
        ):
            server.ask("POST", "/v1/files", b"x", status=403, **headers)
        server.ask("GET", "/healthz", status=403, Host="evil.example")
        server.ask("GET", "/healthz", Origin="http://localhost:1")
        server.ask("POST", "/v1/files", b"x", Origin=f"http://127.0.0.1:{server.port}")


@pytest.mark.parametrize("key", ["extends", "midi", "script"])
def test_a_recipe_names_no_file_on_the_servers_disk(key, server, track):
    for name in (str(ROOT / "docs/examples/drums.json"), "../../warpbeat.sqlite", track):
        detail = server.json("POST", "/v1/preview", {"track": track, "recipe": {key: name}}, status=422)["detail"]
        assert "stored" in detail or "POST /v1/files" in detail or "built-in" in detail


def test_bad_requests_say_what_is_wrong(server, track):
    loop = server.json("POST", "/v1/files", b"\nerror('mine')")["id"]
    for method, path, body, status, words in (
        ("PUT", "/v1/levels/x", b'{"track": ', 400, "line 1"),
        ("PUT", "/v1/levels/x", b"[]", 400, "JSON object"),
        ("PUT", "/v1/levels/x", {"track": track, "sead": 1}, 422, 'did you mean "seed"'),
        ("PUT", "/v1/levels/x", {"track": "0" * 64}, 404, "no track"),
        ("PUT", "/v1/levels/x", {"track": track, "script": loop}, 422, "script:2: mine"),
        ("PUT", "/v1/levels/x", {"track": track, "recipe": {"note": "x" * (5 << 20)}}, 413, "4 MiB"),
        ("PUT", "/v1/levels/..", {"track": track}, 400, "a name has"),
        ("PUT", "/v1/levels/a%0D%0Ab", {"track": track}, 400, "a name has"),
        ("POST", "/v1/files", b"x" * ((4 << 20) + 1), 413, "4 MiB"),
        ("POST", "/v1/tracks", b"", 400, "no audio"),
        ("GET", "/v1/levels/x/timeline?difficulty=silly", None, 400, "easy, normal"),
        ("GET", "/v1/levels?limit=0", None, 400, "limit"),
        ("GET", "/schemas/..%2F..%2FMakefile", None, 404, "no such route"),
        ("DELETE", "/healthz", None, 405, "method"),
    ):
        assert words in server.json(method, path, body, status=status)["detail"]
    server.ask("GET", "/v1/levels/x", status=404)


def test_an_upload_that_is_no_audio_fails_with_a_reason(server):
    track = server.json("POST", "/v1/tracks?name=notes.txt", b"only words\n" * 99)["id"]
    assert server.settled(track)["error"].startswith("notes.txt: is not audio")
    assert "is not audio" in server.json("PUT", "/v1/levels/x", {"track": track}, status=409)["detail"]


def test_an_unfair_revision_cannot_be_published(server, track):
    server.ask("PUT", "/v1/levels/unfair", {"track": track})
    server.store.execute("UPDATE revisions SET fair = 0")  # the generator never makes one
    assert "not fair" in server.json("POST", "/v1/levels/unfair/publish", {"revision": 1}, status=409)["detail"]
    server.ask("GET", "/v1/levels/unfair/revisions/1/timeline", status=401, token=False)


def test_limits_are_named(tmp_path, clip):
    with Server(tmp_path, "--max-bytes", 2_000_000, "--max-seconds", 3) as server:
        assert "2000000 bytes" in server.json("POST", "/v1/tracks", bytes(3_000_000), status=413)["detail"]
        server.ask("POST", "/v1/tracks", iter([bytes(1_000_000)] * 3), status=413)
        with server.begin_upload(5 << 30) as link:
            assert b" 413 " in link.recv(100)

        def upload(name, *options, status=413):
            ffmpeg("-i", clip, *options, tmp_path / name)
            return server.json("POST", "/v1/tracks", (tmp_path / name).read_bytes(), status=status)

        for form in ("wav", "flac", "ogg", "opus", "mp3", "m4a", "webm"):
            assert "longer than the limit of 0.05 minutes" in upload(f"long.{form}", "-t", 3.5)["detail"], form
            assert server.settled(upload(f"short.{form}", "-t", 2.9, status=202)["id"])["status"] == "ready"
        assert "8 to 384 kHz" in upload("slow.wav", "-t", 1, "-ar", 4000)["detail"]
        assert "16 channels, over the limit of 8" in upload("wide.wav", "-t", 1, "-ac", 16)["detail"]
        assert len(server.json("GET", "/v1/tracks")["tracks"]) == 7
    with Server(tmp_path, "--max-queue", 1, "--workers", 0) as server:
        waiting = server.json("POST", "/v1/tracks", b"one")["id"]
        assert server.ask("POST", "/v1/tracks", b"two", status=503).getheader("Retry-After")
        assert "still queued" in server.json("GET", f"/v1/tracks/{waiting}/audio", status=409)["detail"]


def test_slow_and_abandoned_uploads_are_dropped(tmp_path):
    with Server(tmp_path, "--timeout", 1) as server, contextlib.ExitStack() as links:
        slow = [links.enter_context(server.begin_upload(1 << 20)) for _ in range(70)]
        wait_until(server.scratch)
        server.ask("GET", "/healthz")
        slow[0].close()
        with pytest.raises(OSError):
            for _ in range(600):  # never idle for long, so only the deadline can end it
                slow[1].sendall(b"x")
                time.sleep(0.1)
        wait_until(lambda: not server.scratch())
        assert server.json("GET", "/v1/tracks")["tracks"] == []
