"""A design's look on the server, which keeps it and never opens it."""

import os


def test_a_published_level_names_its_built_in_look(server, track):
    for look in ("canyon", "nebula"):
        server.publish("scenic", track=track, recipe={"extends": "harvest", "look": look})
        assert server.json("GET", "/v1/levels/scenic/timeline")["look"] == look


def test_a_file_is_kept_by_name_and_not_opened(server, track, tmp_path):
    os.mkfifo(tmp_path / "mine.json")  # whatever opened it would wait for ever
    recipe = {"extends": "harvest@2", "look": str(tmp_path / "mine.json")}
    server.publish("filed", track=track, recipe=recipe)
    assert "look" not in server.json("GET", "/v1/levels/filed/timeline")
    switch = {"track": track, "recipe": recipe, "edit": {"action": "switch", "recipe": "keys"}}
    assert server.json("POST", "/v1/edit", switch)["recipe"]["look"] == recipe["look"]


def test_a_look_merges_and_clashes_as_any_setting(server, track):
    def design(**keys):
        return {"track": track, "seed": 1, "recipe": {"extends": "harvest@2", **keys}}

    versions = {"base": design(), "mine": design(look="canyon"), "theirs": design(clear=3)}
    assert server.json("POST", "/v1/merge", versions)["design"] == design(look="canyon", clear=3)
    (clash,) = server.json("POST", "/v1/merge", versions | {"theirs": design(look="nebula")})["clashes"]
    assert clash["about"] == "Look" and "canyon" in clash["mine"] and "nebula" in clash["theirs"]
