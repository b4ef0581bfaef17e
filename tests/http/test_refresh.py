"""A new model or format of features: tracks are heard again, and levels keep the grid that they were shaped on.

There is only one model to test with. So the stored features get another model's name, and the stored analysis is
changed into one that today's model would not give.
"""

import hashlib
import json
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.http.client import Server
from tests.http.stores import Embedded, store_in
from tests.release1.cases import unpack_stored
from tests.support import DIFFICULTIES, SAMPLE, result, run, sox, wait_until

EQ = "80:-12,4k:+6"
ON_PEAKS = {"extends": "hyperspace", "rules": [{"name": "tones", "on": "peak", "spawn": "gem", "rate": 2}]}
RECIPES = {
    "plain": ON_PEAKS,
    "slow": {**ON_PEAKS, "tempo": {"bpm": 66, "meter": 3}},
    "waltz": {**ON_PEAKS, "tempo": {"meter": 3}},
    "equalised": {**ON_PEAKS, "eq": EQ},
    "dense": {**ON_PEAKS, "peaks_per_second": 20.123456789012345678, "tempo": {"offset": 0.1234567890123456}},
}
FORMAT, MODEL = 8, 16  # where the header of the features names each


def part(store, track, name):
    return store.execute(f"SELECT blob FROM parts WHERE owner = '{track}' AND part = '{name}'")[0][0]


def replace_part(store, track, name, data):
    old, new = part(store, track, name), hashlib.sha256(data).hexdigest()
    store.write_blob(new, data)
    store.execute(f"UPDATE parts SET blob = '{new}' WHERE owner = '{track}' AND part = '{name}'")
    store.execute(f"INSERT INTO holds VALUES ('{old}', 'unused', 0) ON CONFLICT DO NOTHING")
    return new


def flipped(data, offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]


def make_stale(store, track, offset=MODEL, in_record=False):
    """Returns the blob of the stale features."""
    blob = replace_part(store, track, "features", flipped(store.read_blob(part(store, track, "features")), offset))
    if in_record:
        store.execute(f"UPDATE tracks SET features_version = 'of {blob}' WHERE id = '{track}'")
    return blob


def hear_otherwise(store, track):
    """As a model might that puts the beats 40 ms later, and is less sure of the onsets."""
    analysis = json.loads(store.read_blob(part(store, track, "analysis")))
    for beat in analysis["beats"]:
        beat["time"] = round(beat["time"] + 0.04, 4)
    for onset in analysis["onsets"]:
        onset["strength"] = round(onset["strength"] * 0.9, 3)
    replace_part(store, track, "analysis", json.dumps(analysis).encode())


def as_by_another_model(store, track):
    """Moves one beat of every analysis with corrections, to where no fit would put it."""
    query = f"SELECT part, blob FROM parts WHERE owner = '{track}' AND part LIKE 'analysis.%'"
    for name, blob in store.execute(query):
        analysis = json.loads(store.read_blob(blob))
        if analysis["options"].keys() & {"bpm", "offset", "meter"}:
            analysis["beats"][1]["time"] = round(analysis["beats"][1]["time"] + 0.013, 4)
            replace_part(store, track, name, json.dumps(analysis).encode())


def preview(server, track, recipe, **options):
    return server.json("POST", "/v1/preview", {"track": track, "recipe": recipe, "analysis": True}, **options)


def grid(level):
    return level["beats"], level["sections"], level["tempo"]


def shape(level):
    return *grid(level), level["spawns"], level["route"]


def hearings(*servers):
    return sum(server.log.read_text().count("is being heard again") for server in servers)


def is_refreshed(store, track):
    ((version,),) = store.execute(f"SELECT features_version FROM tracks WHERE id = '{track}'")
    return len(version) == 64


def assert_sound(server):
    printed = server.command("verify").stdout
    assert "sound" in printed and "no record names" not in printed


@pytest.fixture
def own(tmp_path, clip):
    """A server of the test's own, with one track."""
    with Server(tmp_path, "--lease", 1) as server:
        server.track = server.add(clip.read_bytes())
        yield server


def test_settings_give_what_the_command_line_gives(server, track, clip):
    flags = "--bpm", 66, "--meter", 3, "--eq", EQ, "--peaks-per-second", 12
    recipe = {"extends": "hyperspace", "tempo": {"bpm": 66, "meter": 3}, "eq": EQ, "peaks_per_second": 12}
    wanted = result("analyze", clip, *flags)
    assert preview(server, track, recipe)["analysis"] == wanted
    server.publish("kept", track=track, recipe=recipe)
    assert preview(server, track, recipe)["analysis"] == wanted
    assert preview(server, track, {"extends": "hyperspace", "eq": EQ})["analysis"] == result(
        "analyze", clip, "--eq", EQ
    )


def test_a_stale_track_is_heard_again_with_nobody_asking(own):
    store, track = own.store, own.track
    own.publish("a", track=track)
    features, analysis = part(store, track, "features"), part(store, track, "analysis")
    for count, offset in enumerate((MODEL, FORMAT), 1):
        own.stop()
        stale = make_stale(store, track, offset, in_record=True)
        own.start()
        while not is_refreshed(store, track):
            assert own.json("GET", f"/v1/tracks/{track}")["status"] == "ready"
            own.ask("GET", "/v1/levels/a/timeline")
        assert (part(store, track, "features"), part(store, track, "analysis")) == (features, analysis)
        assert stale not in store.blobs()
        assert hearings(own) == count
    assert_sound(own)


def test_levels_keep_their_grid_through_two_new_models(own):
    store, track = own.store, own.track
    today = {name: preview(own, track, recipe)["level"] for name, recipe in RECIPES.items()}
    hear_otherwise(store, track)
    for name, recipe in RECIPES.items():
        own.publish(name, track=track, recipe=recipe)
    as_by_another_model(store, track)
    before = {name: preview(own, track, recipe) for name, recipe in RECIPES.items()}
    lock = {"track": track, "from": "2:1", "to": "3:1"}
    locks = {name: own.json("POST", "/v1/lock", {**lock, "recipe": recipe}) for name, recipe in RECIPES.items()}
    assert all(before[name]["level"]["beats"] != today[name]["beats"] for name in RECIPES)
    for count in (1, 2):
        make_stale(store, track)
        for name, recipe in RECIPES.items():
            changed = preview(own, track, {**recipe, "eq": f"300:-2{count},2k:+9"})
            assert changed["analysis"]["peaks"] != before[name]["analysis"]["peaks"]
            assert grid(changed["level"]) == grid(before[name]["level"])
            assert preview(own, track, recipe) == before[name]
            assert own.json("POST", "/v1/lock", {**lock, "recipe": recipe}) == locks[name]
            revision = own.json("GET", f"/v1/levels/{name}/revisions/1")
            own.publish(name, **{key: revision[key] for key in ("track", "seed", "recipe")})
            assert shape(own.json("GET", f"/v1/levels/{name}/timeline")) == shape(before[name]["level"])
        assert hearings(own) == count
    assert_sound(own)


def test_a_new_correction_starts_from_the_grid_that_the_track_has(own, clip):
    make_stale(own.store, own.track, FORMAT)
    recipe = {"extends": "hyperspace", "tempo": {"meter": 5}}
    assert preview(own, own.track, recipe)["analysis"] == result("analyze", clip, "--meter", 5)
    hear_otherwise(own.store, own.track)
    make_stale(own.store, own.track)
    stored = own.data.parent / "stored.json"
    stored.write_bytes(own.ask("GET", f"/v1/tracks/{own.track}/analysis").body)
    made = preview(own, own.track, recipe)
    assert made["analysis"]["onsets"] == json.loads(stored.read_text())["onsets"]
    assert shape(made["level"]) == shape(result("generate", stored, "--meter", 5))


def test_a_remix_onto_a_stale_track_is_as_it_was(own, clip, tmp_path):
    sox(clip, tmp_path / "new.wav", "pad", 0.25)
    mix = own.add((tmp_path / "new.wav").read_bytes())
    for name in ("before", "after"):
        own.publish(name, track=own.track, recipe={**RECIPES["dense"], "eq": EQ})
    wanted = own.json("POST", "/v1/levels/before/remix", {"track": mix})["recipe"]
    own.store.execute(f"DELETE FROM parts WHERE owner = '{mix}' AND part LIKE 'analysis.%'")
    for track in (own.track, mix):
        make_stale(own.store, track)
    assert own.json("POST", "/v1/levels/after/remix", {"track": mix})["recipe"] == wanted
    assert hearings(own) == 1  # the old mix has its analysis kept, and so needs no features


def test_clients_at_once_share_one_hearing(own, tmp_path):
    """With PostgreSQL they also ask two servers."""
    (tmp_path / "second").mkdir()
    second = Server(tmp_path / "second", "--workers", 0, store=own.store) if own.store.flags else own
    gate = threading.Barrier(4)

    def save(number):
        gate.wait()
        server = (own, second)[number % 2]
        server.publish(f"level{number}", track=own.track, recipe={**RECIPES["waltz"], "eq": EQ})
        return shape(server.json("GET", f"/v1/levels/level{number}/timeline"))

    with second, ThreadPoolExecutor(4) as pool:
        make_stale(own.store, own.track)
        levels = list(pool.map(save, range(4)))
        assert levels == levels[:1] * 4
        assert hearings(*{own, second}) == 1
        assert_sound(own)


def test_it_survives_a_kill_and_a_lower_limit(tmp_path):
    with Server(tmp_path, "--lease", 1) as server:
        track = server.add(SAMPLE.read_bytes())
        server.stop()
        stale = make_stale(server.store, track, in_record=True)
        server.flags += ("--max-seconds", 5)
        server.start()
        wait_until(lambda: hearings(server))
        server.stop(signal.SIGKILL)
        assert part(server.store, track, "features") == stale
        server.start()
        wait_until(lambda: is_refreshed(server.store, track))
        assert part(server.store, track, "features") != stale
        server.command("verify")


def test_features_that_are_damaged_in_place_are_mended(own):
    blob = part(own.store, own.track, "features")
    own.store.write_blob(blob, flipped(own.store.read_blob(blob), MODEL))
    preview(own, own.track, RECIPES["equalised"])
    assert hearings(own) == 1
    assert_sound(own)


def test_a_failure_loses_nothing_and_gives_its_cause(own, clip):
    store, track = own.store, own.track
    own.publish("slow", track=track, recipe=RECIPES["slow"])
    before = preview(own, track, RECIPES["slow"])
    own.stop()
    store.write_blob(track, b"not the upload")
    shutil.rmtree(own.data / "cache", ignore_errors=True)
    stale = make_stale(store, track, in_record=True)
    own.start()
    record = wait_until(lambda: (found := own.json("GET", f"/v1/tracks/{track}"))["refresh_error"] and found)
    assert (record["status"], record["error"]) == ("ready", None)
    assert str(own.data) not in record["refresh_error"]
    assert preview(own, track, RECIPES["slow"]) == before
    assert hearings(own) == 1  # workers do not try again
    assert record["refresh_error"] in preview(own, track, RECIPES["equalised"], status=409)["detail"]
    assert "could not be heard again" in own.log.read_text()
    assert part(store, track, "features") == stale and stale in store.blobs()
    store.write_blob(track, clip.read_bytes())
    preview(own, track, RECIPES["equalised"])
    assert own.json("GET", f"/v1/tracks/{track}")["refresh_error"] is None


def test_a_build_whose_features_were_replaced_waits_to_be_asked(own, clip):
    """Or else the old and the new servers of an upgrade would take turns for ever."""
    store, other = own.store, own.add(clip.read_bytes()[:60000])
    own.stop()
    store.execute(f"UPDATE tracks SET replaced_version = features_version WHERE id = '{own.track}'")
    for track in (own.track, other):
        make_stale(store, track, in_record=True)
    own.start()
    wait_until(lambda: is_refreshed(store, other))
    own.add(clip.read_bytes()[:70000])
    assert hearings(own) == 1
    preview(own, own.track, RECIPES["equalised"])
    assert hearings(own) == 2


def test_a_backup_has_the_kept_analyses_and_deleting_frees_them(own, tmp_path):
    own.publish("a", track=own.track, recipe=RECIPES["dense"])
    as_by_another_model(own.store, own.track)
    before = preview(own, own.track, RECIPES["dense"])
    (tmp_path / "copy").mkdir()
    own.command("backup", tmp_path / "copy/data")
    with Server(tmp_path / "copy", store=Embedded(tmp_path / "copy/data")) as copy:
        assert is_refreshed(copy.store, own.track)
        assert preview(copy, own.track, RECIPES["dense"]) == before
    own.ask("POST", "/v1/levels/a/unpublish")
    own.ask("DELETE", "/v1/levels/a")
    own.ask("DELETE", f"/v1/tracks/{own.track}")
    assert not own.store.blobs()


@pytest.fixture
def release_1(tmp_path):
    """Its store, in whichever kind of store is being tested; not yet served."""
    answers = json.loads((unpack_stored(tmp_path) / "answers.json").read_text())
    store = store_in(tmp_path)
    if store.flags:
        run("migrate", "--data", tmp_path / "data", *store.flags, env=store.environment)
    return store, answers["track"]


@pytest.mark.parametrize("workers", [0, 1])
def test_release_1s_levels_outlive_its_features(release_1, workers, tmp_path):
    store, track = release_1
    stale = make_stale(store, track, 0)
    with Server(tmp_path, "--workers", workers, store=store) as server:
        wait_until(lambda: not workers or is_refreshed(store, track))
        for name in ("regridded", "equalised", "plain", "attached"):
            old = server.json("GET", f"/v1/levels/{name}/revisions/1")
            design = {key: old[key] for key in ("track", "seed", "recipe")}
            number = server.json("PUT", f"/v1/levels/{name}", design)["revision"]
            for difficulty in DIFFICULTIES:
                then, now = (
                    server.json("GET", f"/v1/levels/{name}/revisions/{n}/timeline?difficulty={difficulty}")
                    for n in (1, number)
                )
                assert shape(now) == shape(then)
        assert hearings(server) == 1 and stale not in store.blobs()
        assert_sound(server)


def test_release_1s_corrected_grid_is_taken_from_its_level(release_1, tmp_path):
    """No model would fit these beats and sections today."""
    store, track = release_1
    ((level,),) = store.execute("SELECT id FROM levels WHERE name = 'regridded'")
    then = json.loads(store.read_blob(part(store, f"{level}/1", "normal.level")))
    for beat in then["beats"]:
        beat["time"] = round(beat["time"] + 0.07, 4)
    then["sections"][0]["label"] = "Q"
    replace_part(store, f"{level}/1", "normal.level", json.dumps(then).encode())
    make_stale(store, track, 0)
    with Server(tmp_path, store=store) as server:
        recipe = server.json("GET", "/v1/levels/regridded/revisions/1")["recipe"]
        plain, equalised = preview(server, track, recipe), preview(server, track, {**recipe, "eq": EQ})
        assert grid(plain["level"]) == grid(equalised["level"]) == grid(then)
        assert plain["analysis"]["peaks"] != equalised["analysis"]["peaks"]


def test_release_1s_stored_recipes_extend_version_1(release_1, tmp_path):
    with Server(tmp_path, store=release_1[0]) as server:
        house = server.json("GET", "/v1/recipes/house")
        assert (house["recipe"], house["built_in"]) == ({"extends": "harvest", "gap": 0.06}, "harvest@1")
