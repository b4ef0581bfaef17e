"""The primary gives way to its standby, and no process is restarted."""

import pytest

from tests.cluster.services import PASSWORD, Postgres, Standby
from tests.support import wait_until


def problems(front):
    return front.json("GET", "/healthz")["problems"]


def set_read_only(server, is_on):
    server.execute("postgres", f"ALTER SYSTEM SET default_transaction_read_only = {is_on}")
    server.execute("postgres", "SELECT pg_reload_conf()")


@pytest.fixture
def pair(cluster):
    primary = Postgres()
    primary.execute("postgres", "CREATE DATABASE levels")
    standby = Standby(primary)
    hosts = f"127.0.0.1:{primary.port},127.0.0.1:{standby.port}"
    cluster.store.flags = ("--database", f"postgres://warpbeat:{PASSWORD}@{hosts}/levels", *cluster.store.flags[2:])
    yield primary, standby
    cluster.stack.close()
    standby.remove()
    primary.remove()


def test_a_demoted_primary_is_left_for_the_new_one(pair, cluster, clip):
    primary, standby = pair
    front = cluster.front()
    cluster.worker("--lease", 3600)  # so only a notice from the new primary can wake it
    front.publish("a", track=front.add(clip.read_bytes()))
    front.ask("GET", "/v1/levels/a/audio")

    set_read_only(primary, True)
    wait_until(lambda: problems(front) == ["database_read_only"])
    assert b"warpbeat_database_read_only 1\n" in front.ask("GET", "/metrics").body
    assert front.json("GET", "/v1/levels/a/timeline", token=False)["spawns"]
    front.ask("POST", "/v1/files", b"cue('a')", status=503)

    ((written,),) = primary.execute("postgres", "SELECT pg_current_wal_lsn()")
    wait_until(lambda: standby.execute("postgres", f"SELECT pg_last_wal_replay_lsn() >= '{written}'")[0][0])
    standby.execute("postgres", "SELECT pg_promote()")
    wait_until(lambda: problems(front) == [])
    assert front.publish("a", track=front.add(clip.read_bytes()[:300000])) == 2
    assert standby.execute("levels", "SELECT published FROM levels") == [(2,)]
    assert primary.execute("levels", "SELECT published FROM levels") == [(1,)]


def test_a_search_uses_the_index(cluster):
    cluster.front()
    plan = cluster.store.execute(
        "SET enable_seqscan = off; EXPLAIN SELECT * FROM searched_names WHERE names LIKE '%ete%'"
    )
    assert "trigrams" in str(plan)
