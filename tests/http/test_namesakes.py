"""The first release let a stored recipe be called `keys` or `events`."""


def test_a_stored_ship_recipe_stands_in_front_of_a_later_built_in_one(server, track):
    def preview(name):
        return server.json("POST", "/v1/preview", {"track": track, "recipe": name})["level"]

    assert preview("events")["game"] == server.json("GET", "/v1/recipes/events")["recipe"]["game"] == "events"
    server.ask("PUT", "/v1/recipes/keys", {"extends": "keys@1", "lanes": 5}, status=409)
    for depth in (4, 5):
        server.ask("PUT", "/v1/recipes/events", {"extends": "harvest", "depth": depth})
    assert (preview("events")["depth"], preview("events@1")["depth"]) == (5, 4)
    assert server.json("GET", "/v1/recipes/events")["version"] == 2
    assert server.json("PUT", "/v1/levels/old", {"track": track, "recipe": "events"})["recipe"] == {"extends": "events"}
    assert server.json("PUT", "/v1/levels/new", {"track": track, "recipe": "keys"})["recipe"] == {"extends": "keys@1"}
