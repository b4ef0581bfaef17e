"""What several processes see of one store, and how one is set up."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.cluster.services import KEY, PASSWORD, SECRET, postgres, seaweed
from tests.support import long_sample, refusal, wait_until


def test_a_publish_and_a_revoked_token_show_on_the_next_request(cluster, clip):
    one, two = cluster.front("--workers", 1), cluster.front()
    track = two.add(clip.read_bytes())
    for seed in (1, 2):
        one.publish("a", track=track, seed=seed)
        assert two.json("GET", "/v1/levels/a/timeline")["seed"] == seed
    secret = one.command("token", "create", "ana").stdout.strip()
    two.ask("GET", "/v1/tracks", token=secret)
    one.command("token", "revoke", "ana")
    two.ask("GET", "/v1/tracks", token=secret, status=401)


def test_of_saves_that_expect_one_revision_one_wins(cluster, clip):
    fronts = [cluster.front("--workers", 1), cluster.front()]
    design = {"track": fronts[0].add(clip.read_bytes())}
    for condition in ({"If_None_Match": "*"}, {"If_Match": '"1"'}):
        with ThreadPoolExecutor(6) as pool:
            saves = [pool.submit(f.ask, "PUT", "/v1/levels/a", design, (201, 412), **condition) for f in fronts * 3]
        assert sorted(save.result().status for save in saves) == [201] + [412] * 5


def test_an_idle_worker_is_told_of_a_job_even_after_a_restart(cluster, clip):
    """With this lease it would look by itself only after half an hour."""
    front, listening = cluster.front(), "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'LISTEN%'"
    cluster.worker("--lease", 3600)
    for length in (50000, 60000):
        wait_until(lambda: cluster.store.execute(listening))
        front.add(clip.read_bytes()[:length])
        with postgres().stopped():
            pass


def test_names_sort_as_bytes_whatever_the_locale(cluster):
    front, names = cluster.front(), ["B", "a-c", "a.b", "ab"]
    for name in names:
        front.ask("PUT", f"/v1/recipes/{name}", {"extends": "harvest"})
    assert [each["name"] for each in front.json("GET", "/v1/recipes")["recipes"]] == names


def test_children_get_no_credentials(cluster):
    front = cluster.front("--workers", 1)
    track = front.json("POST", "/v1/tracks", long_sample(8))["id"]
    wait_until(lambda: front.json("GET", f"/v1/tracks/{track}")["progress"] > 0)
    environment = Path(f"/proc/{front.children()[0]}/environ").read_text()
    assert "PATH=" in environment and SECRET not in environment and front.token not in environment


def test_the_cache_stays_within_its_size(cluster):
    front = cluster.front("--cache", 1)
    for number in range(8):
        data = bytes([number]) * 300_000
        assert front.ask("GET", f"/v1/files/{front.json('POST', '/v1/files', data)['id']}").body == data
    assert sorted(path.read_bytes()[0] for path in front.data.glob("cache/*/*")) == [5, 6, 7]


def test_verify_finds_what_is_lost_or_changed_and_pages_its_listing(cluster):
    front = cluster.front()
    lost, changed = (front.json("POST", "/v1/files", data)["id"] for data in (b"one", b"two"))
    seaweed().ask("PUT", cluster.store.key("0" * 60 + "[1000-2049]"), b"a stray")
    assert "1050 more files" in front.command("verify").stdout
    seaweed().ask("DELETE", cluster.store.key(lost))
    seaweed().ask("PUT", cluster.store.key(changed), b"rotten")
    problems = front.command("verify", status=1).stdout
    assert f"{lost}: the answer was 404" in problems and f"{changed}: its bytes have changed" in problems
    front.ask("GET", f"/v1/files/{changed}", status=500)


@pytest.mark.parametrize(
    ("flags", "environment", "words"),
    [
        ((), {"AWS_SECRET_ACCESS_KEY": ""}, "but AWS_SECRET_ACCESS_KEY is not"),
        ((), {"AWS_SECRET_ACCESS_KEY": SECRET + "!"}, "403 SignatureDoesNotMatch"),
        (("--blobs", "s3://no-such-bucket"), {}, "404 NoSuchBucket"),
        (("--blobs", "s3://music/elsewhere"), {}, "files are not in that bucket and prefix"),
        (("--blobs", ""), {}, "give the --blobs or --data that it was made with"),
        (("--blobs", "music"), {}, "must be s3://"),
        (("--database", f"postgres://u:{PASSWORD}%zz@127.0.0.1/x"), {}, "percent-encoded"),
        (("--database", f"postgres://u:a@{PASSWORD}@127.0.0.1/x"), {}, "percent-encoded"),
        (("--database", f"postgres://u:{PASSWORD}@127.0.0.1:1/x"), {}, "Connection refused"),
        (("--database", ""), {}, "a worker needs --database"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is(flags, environment, words, cluster, tmp_path):
    cluster.front().ask("POST", "/v1/files", b"something")
    command = ("worker", "--data", tmp_path / "other", *cluster.store.flags, *flags)
    complaint = refusal(*command, status=(1, 2), env={**cluster.store.environment, **environment})
    assert words in complaint and not any(secret in complaint for secret in (PASSWORD, KEY, SECRET))


def test_a_newer_store_is_refused_unharmed(cluster):
    (front := cluster.front()).stop()
    cluster.store.execute("UPDATE warpbeat_schema SET version = 99")
    assert "upgrade Warpbeat" in front.command("serve", "--port", 0, status=1).stderr
    assert cluster.store.execute("SELECT version FROM warpbeat_schema") == [(99,)]
