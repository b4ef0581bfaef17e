"""From the embedded store to PostgreSQL and S3."""

import re

import pytest

from tests.cli.manual import commands_of, run_commands
from tests.cluster.services import Shared, seaweed
from tests.http.client import Server
from tests.http.stores import Embedded
from tests.support import ROOT, refusal, run

PATHS = [
    f"/v1/levels/a/{revision}{part}" for revision in ("", "revisions/1/") for part in ("timeline", "audio", "spectrum")
]
PATHS += ["/v1/tracks", "/v1/levels", "/v1/levels/a/revisions", "/v1/levels/a/revisions/2", "/v1/recipes/house@1"]


def answers(server, token):
    replies = [server.ask("GET", path, token=token, Accept_Encoding="gzip") for path in PATHS]
    return [(reply.body, reply.getheader("ETag"), reply.getheader("Link")) for reply in replies]


@pytest.fixture
def old(clip, tmp_path):
    with Server(tmp_path, store=Embedded(tmp_path / "data")) as server:
        server.track = server.add(clip.read_bytes())
        server.ask("PUT", "/v1/recipes/house", {"extends": "harvest", "note": "ünï ' \\ :name $1"})
        script = server.json("POST", "/v1/files", b"cue('x')")["id"]
        server.publish("gone", track=server.track)
        server.ask("POST", "/v1/levels/gone/unpublish")
        server.publish("a", track=server.track, seed=2**32 - 1)
        server.publish("a", track=server.track, recipe="house", script=script, note="second")
        server.ask("DELETE", "/v1/levels/gone")
        yield server


def migrate(old, store, *flags, **options):
    return run("migrate", "--data", old.data, *(flags or store.flags), env=store.environment, **options)


def test_it_resumes_and_keeps_every_url_and_tag(old, cluster):
    token, store = old.command("token", "create", "ana").stdout.strip(), cluster.store
    before, count = answers(old, token), len(old.store.blobs())
    assert "a server is still using it" in migrate(old, store, status=1).stderr
    old.stop()
    assert store.execute("SELECT * FROM tracks") == []
    for blob in store.blobs()[-5:]:  # as if it had been cut off there
        seaweed().ask("DELETE", store.key(blob))
    printed = migrate(old, store).stdout
    assert f"Copied 5 files; {count - 5} were there" in printed and f"all {count} files are sound" in printed
    assert "Copied 0 files" in migrate(old, store).stdout
    front = cluster.front()
    assert answers(front, token) == before
    assert [front.publish(name, track=old.track) for name in ("new", "gone", "a")] == [1, 2, 3]
    assert "already has other records" in migrate(old, store, status=1).stderr
    old.start()
    assert answers(old, token) == before


def test_the_manuals_commands_work(old, cluster, installed, tmp_path):
    old.stop()
    (tmp_path / "warpbeat-data").symlink_to("data")
    (text,) = (block for block in commands_of("docs/operators.md") if "postgres:" in block)
    text = re.sub(r"s3://\S+", cluster.store.flags[3], re.sub(r"postgres://\S+", cluster.store.flags[1], text))
    assert "files are sound" in run_commands(text, tmp_path, installed, **cluster.store.environment)
    assert cluster.store.execute("SELECT name FROM tokens") == [("designers",)]


def test_a_copy_cannot_share_the_originals_prefix_or_pass_for_it(cluster, tmp_path):
    front, other = cluster.front(), Shared()
    front.ask("POST", "/v1/files", b"something")
    front.command("backup", tmp_path / "copy")
    flags, environment = (*other.flags[:2], *cluster.store.flags[2:]), other.environment
    for words in (("migrate", "--data", tmp_path / "copy"), ("worker", "--data", tmp_path / "local")):
        assert "belongs to another database" in refusal(*words, *flags, env=environment)
    run("migrate", "--data", tmp_path / "copy", *other.flags, env=environment)
    environment = {**environment, "WARPBEAT_DATABASE": other.flags[1], "WARPBEAT_BLOBS": other.flags[3]}
    assert "unset that" in refusal("verify", "--data", tmp_path / "copy", env=environment, status=2)


def test_a_rotten_file_stops_it_before_any_record(old, cluster):
    old.stop()
    (old.data / "blobs" / old.track[:2] / old.track).write_bytes(b"rotten")
    assert "its bytes have changed" in migrate(old, cluster.store, status=1).stderr
    assert cluster.store.execute("SELECT * FROM levels") == []


@pytest.mark.parametrize("half", [slice(0, 2), slice(2, 4)], ids=["database", "blobs"])
def test_either_half_can_move_alone(half, old, cluster):
    before = answers(old, True)
    old.stop()
    cluster.store.flags = cluster.store.flags[half]
    migrate(old, cluster.store)
    old.store = cluster.store
    old.start()
    assert answers(old, True) == before
    assert old.publish("a", track=old.track, seed=5) == 3
    old.command("verify")


def test_a_database_of_release_1_is_upgraded(cluster):
    store = cluster.store
    store.execute((ROOT / "store/sql/postgres-schema-1.sql").read_text() + "UPDATE warpbeat_schema SET version = 1")
    wanted = {"harvest": "harvest@1", "assault@1": "assault@1", "house@1": None}
    for version, base in enumerate(wanted, 1):
        store.execute(f"""INSERT INTO recipes VALUES ('house', {version}, '{{"extends":"{base}"}}', '2025-01-01')""")
    front = cluster.front()
    assert [front.json("GET", f"/v1/recipes/house@{n}")["built_in"] for n in (1, 2, 3)] == list(wanted.values())
