"""Two designers edit one chart."""

import pytest


def test_a_clash_over_one_note_is_told_by_its_lane(server, track):
    base = {"track": track, "seed": 1, "recipe": {"extends": "keys@1"}}
    note = server.json("POST", "/v1/preview", base)["level"]["spawns"][3]

    def changed(**members):
        edit = {"action": "change", "spawns": [{"id": note["id"], **members}]}
        return base | {"recipe": server.json("POST", "/v1/edit", base | {"edit": edit})["recipe"]}

    versions = {"base": base, "mine": changed(lane=0, duration=0.5), "theirs": changed(lane=3, duration=None)}
    (clash,) = server.json("POST", "/v1/merge", versions)["clashes"]
    place = f"note at {note['time']:.2f} s in lane"
    assert f"{place} {note['lane']}" in clash["about"]
    assert (clash["mine"], clash["theirs"]) == (f"changed to {place} 0, held for 0.5 s", f"changed to {place} 3")


def test_notes_that_are_set_aside_merge_and_clash_as_any_others(server, track):
    def edited(design, *edits):
        for edit in edits:
            design = design | {"recipe": server.json("POST", "/v1/edit", design | {"edit": edit})["recipe"]}
        return design

    def in_the_chart(design, *edits):
        return edited(design, {"action": "switch", "recipe": "keys"}, *edits, {"action": "switch", "recipe": "harvest"})

    def move(name, lane):
        return {"action": "change", "spawns": [{"id": name, "lane": lane}]}

    def merged(mine, theirs):
        versions = {"base": base, "mine": in_the_chart(base, mine), "theirs": in_the_chart(base, theirs)}
        answer = server.json("POST", "/v1/merge", versions)
        recipe = edited(answer["design"], {"action": "switch", "recipe": "keys"})["recipe"]
        return len(answer["clashes"]), [(s["at"], s["lane"]) for s in recipe["difficulties"]["normal"]["spawns"]]

    notes = {"action": "add", "tag": "t", "spawns": [{"at": 1, "lane": 0}, {"at": 2, "lane": 0}]}
    base = in_the_chart({"track": track, "seed": 1, "recipe": {"extends": "harvest@2"}}, notes)
    assert merged(move("edit-1-t", 1), move("edit-2-t", 2)) == (0, [(1, 1), (2, 2)])
    assert merged(move("edit-1-t", 1), move("edit-1-t", 2)) == (1, [(1, 1), (2, 0)])
    assert merged({"action": "delete", "ids": ["edit-1-t"]}, move("edit-1-t", 2)) == (1, [(2, 0)])


@pytest.mark.parametrize(("name", "their_change"), [("keys@1", {"lanes": 6}), ("hyperspace@2", {"seed": 2})])
def test_edits_to_one_spawn_clash_though_each_saw_it_in_another_place(name, their_change, server, track):
    def edited(design, edit):
        return design | {"recipe": server.json("POST", "/v1/edit", design | {"edit": edit})["recipe"]}

    def by_id(design):
        return {s["id"]: s for s in server.json("POST", "/v1/preview", design)["level"]["spawns"]}

    def moved(design, spawn, by):
        return edited(design, {"action": "change", "spawns": [{"id": spawn["id"], "at": spawn["time"] + by}]})

    def clashes(mine, theirs):
        answer = server.json("POST", "/v1/merge", {"base": base, "mine": mine, "theirs": theirs})
        return len(answer["clashes"]), len(answer["design"]["recipe"]["difficulties"]["normal"]["spawns"])

    base = {"track": track, "recipe": {"extends": name}}
    other = base | {"recipe": {"extends": name, **their_change}}
    mine, theirs = by_id(base), by_id(other)
    spawn = next(
        s
        for key, s in mine.items()
        if key in theirs and s.get("prototype") == theirs[key].get("prototype") and s != theirs[key]
    )
    assert clashes(moved(base, spawn, 0.1), moved(other, spawn, -0.1)) == (1, 1)
    assert clashes(moved(base, spawn, 0.1), edited(other, {"action": "delete", "ids": [spawn["id"]]})) == (1, 1)
    first, second = next((mine[key[:-2]], s) for key, s in mine.items() if key.endswith("#2") and key[:-2] in mine)
    assert clashes(moved(base, first, 0.1), moved(base, second, -0.1)) == (0, 2)
