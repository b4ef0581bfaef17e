"""Two front ends and three workers, while things break."""

import hashlib
import itertools
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from tests.cluster.services import postgres, seaweed
from tests.support import long_sample, wait_until

LEASE = ("--lease", 4)
numbers = itertools.count()


def long_track():
    """Seconds of work, and different each time."""
    return long_sample(8) + next(numbers).to_bytes(4, "little")


def short_track(clip):
    return clip.read_bytes()[:90000] + next(numbers).to_bytes(4, "little")


def holder_of(track, workers):
    return wait_until(lambda: next((w for w in workers if f"{track} is being analysed" in w.log.read_text()), None))


def assert_unavailable(front, *requests):
    """Each at once. The client's own time limit is what fails a hang."""

    def ask(request):
        reply = front.ask(*request, status=503, patience=30)
        assert reply.getheader("Retry-After") and b"127.0.0.1" not in reply.body

    with ThreadPoolExecutor(len(requests)) as pool:
        list(pool.map(ask, requests))


def test_every_accepted_track_ends_ready_exactly_once(cluster, clip):
    fronts, accepted, published = [cluster.front(), cluster.front("--cache", 0)], [], {}
    readied, workers = cluster.audit(), [cluster.worker(*LEASE) for _ in range(3)]

    def upload(data):
        accepted.append(fronts[len(accepted) % 2].json("POST", "/v1/tracks", data, status=202)["id"])
        return accepted[-1]

    def carry_on():
        track = upload(short_track(clip))
        assert fronts[0].settled(track)["status"] == "ready"
        fronts[0].publish(name := f"level{len(published)}", track=track)
        published[name] = fronts[0].ask("GET", f"/v1/levels/{name}/timeline").body

    carry_on()
    timeline, design = ("GET", "/v1/levels/level0/timeline", None), ("PUT", "/v1/levels/x", {"track": accepted[0]})

    killed = holder_of(upload(long_track()), workers)
    killed.kill()
    workers = [*(worker for worker in workers if worker is not killed), cluster.worker(*LEASE)]
    carry_on()

    sleeper = holder_of(track := upload(long_track()), workers)
    sleeper.process.send_signal(signal.SIGSTOP)
    assert fronts[1].settled(track)["status"] == "ready"
    sleeper.process.send_signal(signal.SIGCONT)
    sleeper.says(f"{track} was dropped")
    carry_on()

    holder_of(upload(long_track()), workers)
    with postgres().stopped():
        for front in fronts:
            assert_unavailable(front, timeline, design, ("GET", "/healthz", None), ("POST", "/v1/tracks", b"x"))
    carry_on()

    waiter = holder_of(track := upload(long_track()), workers)
    wait_until(lambda: fronts[0].json("GET", f"/v1/tracks/{track}")["progress"] > 0)
    with seaweed().stopped():
        assert_unavailable(fronts[1], timeline, design, ("POST", "/v1/tracks", short_track(clip)))
        assert fronts[0].ask(*timeline).body == published["level0"]  # from its cache
        wait_until(lambda: "waiting for the store: http" in waiter.log.read_text() or track in readied())
    carry_on()

    assert {fronts[1].settled(track)["status"] for track in accepted} == {"ready"}
    assert readied() == sorted(accepted) == [each["id"] for each in fronts[0].json("GET", "/v1/tracks")["tracks"]]
    assert {name: fronts[1].ask("GET", f"/v1/levels/{name}/timeline").body for name in published} == published
    assert "sound" in fronts[1].command("verify").stdout


def test_a_store_that_hangs_gets_503_too(cluster, clip):
    front = cluster.front("--cache", 0, "--workers", 1)
    front.publish("a", track=front.add(clip.read_bytes()))
    requests = [("GET", "/v1/levels/a/spectrum", None)] * 25 + [("POST", "/v1/files", b"new")]
    for service in (postgres(), seaweed()):
        with service.frozen():
            assert_unavailable(front, *requests)
        front.ask(*requests[0])


def test_with_no_token_an_outage_lets_nobody_in(cluster):
    front = cluster.front()
    front.stop()
    front.token = None
    front.start()
    front.command("token", "create", "ana")
    with postgres().stopped():
        front.ask("GET", "/v1/tracks", status=503)
    front.ask("GET", "/v1/tracks", status=401)


def test_a_track_that_outlives_three_workers_fails_with_a_reason(cluster):
    front = cluster.front()
    track = front.json("POST", "/v1/tracks", data := long_track())["id"]
    for _ in range(3):
        holder_of(track, [cluster.worker("--lease", 1)]).kill()
    cluster.worker(*LEASE)
    assert "three workers" in front.settled(track)["error"]
    assert front.add(data) == track


def test_a_result_commits_only_under_its_lease(cluster):
    """Its lease is another's by the time that it finishes, and no heartbeat has told it."""
    front, worker = cluster.front(), cluster.worker("--lease", 3600)
    track = front.json("POST", "/v1/tracks", long_track())["id"]
    wait_until(lambda: front.json("GET", f"/v1/tracks/{track}")["progress"] > 0)
    with seaweed().frozen():
        worker.says("waiting for the store")
        cluster.store.execute("UPDATE tracks SET claim = 'another'")
    worker.says("was dropped")
    assert front.json("GET", f"/v1/tracks/{track}")["status"] == "analyzing"
    assert cluster.store.execute("SELECT part FROM parts") == [("source",)]
    cluster.front()  # which collects at its start
    assert cluster.store.blobs() == [track]


def test_deleting_never_takes_bytes_from_an_upload(cluster):
    fronts = [cluster.front(), cluster.front()]
    data = b"the same bytes"
    track = hashlib.sha256(data).hexdigest()

    def churn(front):
        for _ in range(15):
            front.ask("POST", "/v1/tracks", data, status=(200, 202, 404, 503))
            front.ask("DELETE", f"/v1/tracks/{track}", status=(204, 404))
            time.sleep(0.003)

    for _ in range(4):
        with ThreadPoolExecutor() as pool:
            work = [pool.submit(churn, front) for front in fronts]
            work[0].result()
            fronts[0].ask("POST", "/v1/tracks", data, status=(200, 202, 404))
            work[1].result()
        fronts[0].command("verify")

    cluster.store.execute(
        f"DELETE FROM parts; DELETE FROM tracks; INSERT INTO holds VALUES ('{track}', 'deleting', 1e12)"
    )
    assert "just being deleted" in fronts[0].json("POST", "/v1/tracks", data, status=503)["detail"]


def test_garbage_of_an_outage_can_be_stored_again_at_once(cluster, clip):
    front = cluster.front("--workers", 1)
    track = front.add(data := short_track(clip))
    with seaweed().frozen():
        front.ask("DELETE", f"/v1/tracks/{track}")
    assert not cluster.store.execute("SELECT blob FROM holds WHERE holder = 'deleting'")
    front.add(data)
