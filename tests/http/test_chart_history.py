"""Two designers edit one chart."""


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
