"""Looks, from their files to their pictures."""

import json

import numpy as np
import pytest
from PIL import Image

from tests.support import BUILD, ROOT, SAMPLE, refusal, result, run, save, tool, validate
from tests.viewer.pictures import video_frames

BUILT_IN = ["tunnel", "canyon", "nebula", "sleeve", "foundry", "ripple"]
SHOW = ("--view", "show", "--caption", "none", "--size", "160x90")
FROM_ABOVE = {"position": [0, 4, 0], "target": [0, 0, 0]}
FLOOR = {"kind": "sheet", "across": [-9, 9], "ahead": [-9, 9], "material": "matt(0.8)"}


@pytest.fixture
def show(clip, tmp_path):
    """A still of a look. One that is given as a dictionary has no effects unless it says so."""

    def draw(look, *flags, at=4, source=clip):
        if isinstance(look, dict):
            look = save(tmp_path / "look.json", {"post": [], **look})
        run("render", source, *SHOW, "--look", look, "--at", at, *flags, "-o", tmp_path / "a.png")
        return np.asarray(Image.open(tmp_path / "a.png")).astype(int)

    return draw


def light_of(picture):
    """Undoes the tone curve."""
    return -np.log(1 - (np.minimum(picture, 254) / 255) ** 2) / 1.25


def test_the_schema_and_the_page_are_those_of_the_tables():
    for what, path in (("schema", "schemas/look.schema.json"), ("page", "docs/look-keys.md")):
        assert tool(BUILD / "look-reference", what).decode() == (ROOT / path).read_text(), "run make look-reference"
    for path in (ROOT / "viewer/looks").iterdir():
        validate(json.loads(path.read_text()), "look")
    for wrong in ({"skye": 1}, {"camera": {"angle": 500}}, {"post": [{"effect": "blum"}]}, {"sky": {"node": "x"}}):
        with pytest.raises(Exception, match=r"not valid|not allowed"):
            validate(wrong, "look")


def test_each_built_in_look_is_its_own_and_a_copy_of_it_is_the_same(show, tmp_path):
    assert [line.split()[0] for line in run("looks").stdout.splitlines()] == BUILT_IN
    pictures = []
    for name in BUILT_IN:
        run("looks", name.upper(), "-o", tmp_path / f"{name}.json")
        picture = show(name, "--quality", "low")
        assert picture.std() > 10 and all(abs(picture - other).mean() > 10 for other in pictures), name
        assert (picture == show(tmp_path / f"{name}.json", "--quality", "low")).all(), name
        pictures.append(picture)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_threat_stands_out_in_each_look(name, still, recipe):
    def draw(x):
        level = recipe(alone=True, spawns=[{"at": 4, "spawn": "asteroid", "x": x}])
        return still("--at", 3.7, "--calm", "--look", name, "--recipe", level)

    # The scenery keeps pace with the objects, so the picture to compare with has one too, on the other side.
    empty, threatened = draw(0.75), draw(0.25)
    is_outline = (threatened[..., 0] > 200) & (threatened[..., 0] - empty[..., 0] > 100)
    assert is_outline.sum() > 25
    rows, columns = np.nonzero(is_outline)
    assert empty[rows.min() : rows.max(), columns.min() : columns.max(), 0].mean() < 70


def test_no_scenery_or_effect_hides_a_threat(still, recipe, tmp_path):
    wall = {"kind": "solids", "material": "#404040", "place": "position = [0, 0, -0.5]; size = [9, 9, 0.01]"}
    look = {"scenery": {"wall": wall}, "post": [{"effect": "focus", "distance": 0.05, "blur": 0.03}]}
    level = recipe(alone=True, spawns=[{"at": 4, "spawn": "asteroid", "x": 0.25}])
    picture = still("--at", 3.7, "--look", save(tmp_path / "wall.json", look), "--recipe", level)
    assert ((picture[..., 0] > 200) & (picture[..., 2] < 140)).sum() > 25


def test_the_signals_follow_the_analysis(show, sample):
    analysis = json.loads(sample.read_text())
    drop = next(section for section in analysis["sections"] if section.get("role") == "drop")
    downbeats = [beat["time"] for beat in analysis["beats"] if beat["beat"] == 1]
    line = min(range(len(downbeats)), key=lambda index: abs(downbeats[index] - drop["start"]))
    time = 0.75 * downbeats[line - 2] + 0.25 * downbeats[line - 1]
    note = [note for note in analysis["melody"] if note["time"] <= time][-1]
    formulas = ["to_drop / 10", "bars_to_drop / 4", "build / 2", "bar_phase", "note / 200", "progress"]
    sky = "".join(f"screen.x < {(index + 1) / 2 - 1.5} ? {formula} : " for index, formula in enumerate(formulas))
    row = light_of(show({"sky": f"[{sky} 0, 0, 0]"}, "--quality", "low", at=time, source=SAMPLE)).mean(axis=0)
    seen = row[[round(80 + 45 * (index / 2 - 1.25)) for index in range(6)], 0]
    wanted = [(downbeats[line] - time) / 10, 1.75 / 4, (1 - 1.75 / 8) / 2, 0.25, note["pitch"] / 200]
    assert seen == pytest.approx([*wanted, time / analysis["track"]["duration"]], abs=0.01)


def test_a_look_changes_by_section_and_is_done_on_the_bar_line(show, sample, tmp_path):
    analysis = json.loads(sample.read_text())
    drop = next(section["start"] for section in analysis["sections"] if section.get("role") == "drop")
    save(tmp_path / "blue.json", {"sky": [0, 0, 0.5], "post": []})
    by_value = {"values": {"red": 0.5}, "sky": "[red, 0, 0]", "sections": [{"when": "DROP", "values": {"red": 0.1}}]}
    by_look = {**by_value, "sections": [{"when": ["drop"], "look": "blue.json"}], "transition": {"kind": "wipe"}}
    beat = 60 / analysis["tempo"]["bpm"]

    def light(look, beats_early):
        return light_of(show(look, at=drop - beats_early * beat, source=SAMPLE))

    assert [light(by_value, early)[..., 0].mean() for early in (2.1, 1, 0)] == pytest.approx([0.5, 0.3, 0.1], abs=0.02)
    wiping = light(by_look, 1)
    assert wiping[45, 5] == pytest.approx([0, 0, 0.5], abs=0.02)
    assert wiping[45, -5] == pytest.approx([0.5, 0, 0], abs=0.02)
    assert light(by_look, 0)[..., 0].max() < 0.01


def test_shaders_and_the_machine_agree(show):
    """The left half is worked out in each pixel, and the right half once for the picture."""
    formula = "[noise(Z + [1.3, -2.7, 5.1], 3), spectrum(0.3 + Z, 1.5) / 2, fract(bar_at(2 + Z)) * sin(1 + Z) / 2]"
    sky = f"screen.x < 0 ? {formula.replace('Z', 'screen.z')} : {formula.replace('Z', '0')}"
    picture = show({"sky": sky})
    assert picture[:, :70].mean(axis=(0, 1)) == pytest.approx(picture[:, 90:].mean(axis=(0, 1)), abs=2)
    assert picture.mean(axis=(0, 1)).min() > 20


@pytest.mark.parametrize("quality", ["high", "low"])
def test_the_sky_lights_what_faces_it(quality, show):
    ball = {"kind": "solids", "shape": "sphere", "material": "matt(1)", "place": "position = [0, 0.5, 1]"}
    look = {"sky": "direction.y > 0 ? [0.6, 0, 0] : [0, 0, 0.6]", "scenery": {"ball": ball}}
    light = light_of(show(look, "--quality", quality))
    assert light[45, 80] == pytest.approx([0.3, 0, 0.3], abs=0.04)
    assert light[26, 80, 0] > 0.45 > 0.15 > light[64, 80, 0]


def test_the_sun_casts_a_shadow_with_a_soft_edge(show):
    box = {"kind": "solids", "material": "matt(0.8)", "place": "position = [0, 1, 0]; size = [0.3, 0.02, 0.6]"}
    sun = {"direction": [1.5, 1, 0], "colour": 1, "shadows": True}
    look = {"camera": {**FROM_ABOVE, "target": [-1.5, 0, 0], "angle": 18}, "scenery": {"floor": FLOOR, "box": box}}
    row = light_of(show({**look, "sun": sun}))[45, :, 0]
    lit = 0.8 / np.hypot(1.5, 1)
    assert row[[5, 80, 155]] == pytest.approx([lit, 0, lit], abs=0.03)
    assert ((row > 0.1 * lit) & (row < 0.9 * lit)).sum() >= 4
    assert light_of(show({**look, "sun": {**sun, "shadows": False}}))[45, 80, 0] == pytest.approx(lit, abs=0.03)


def test_each_of_hundreds_of_lights_lights_its_own_place(show):
    place = "position = [index % 25 - 12, 0.3, floor(index / 25) - 6] * 0.25; size = 0; light = 0.13; colour = 9"
    lamps = {"kind": "solids", "count": 325, "material": 0, "place": place}
    picture = show({"camera": FROM_ABOVE, "scenery": {"floor": FLOOR, "lamps": lamps}}, "--size", "480x270")
    spacing = 0.25 / (4 * np.tan(np.radians(25))) * 135
    rows, columns = np.arange(-6, 7) * spacing + 135, np.arange(-12, 13) * spacing + 240
    assert picture[np.ix_(rows.astype(int), columns.astype(int))].min() > 120
    assert picture[np.ix_((rows + spacing / 2).astype(int), (columns + spacing / 2).astype(int))].max() < 10


def test_terrain_is_where_its_density_says(show):
    density = "density = 0.25 - length([length([position.x, position.y, 0]) - 1, position.z % 50 - 9, 0])"
    hoop = {"kind": "terrain", "across": [-2, 2], "up": [-2, 2], "density": density, "material": "#00ff00"}
    look = {"camera": {"position": [0, 0, -1], "target": [0, 0, 1]}, "scenery": {"hoop": hoop}}
    radii = []
    for time in (0.5, 2):
        rows, columns = np.nonzero(show(look, at=time)[..., 1] > 100)
        radius = np.hypot(rows - 44.5, columns - 79.5)
        assert radius.min() / radius.max() == pytest.approx(0.6, abs=0.1)
        radii.append(radius.mean())
    assert radii[1] > 1.2 * radii[0]


def test_focus_blurs_only_what_is_out_of_it(show):
    card = {"kind": "solids", "count": 2, "material": "0.5 * step(0.5, fract(8 * screen.y))"}
    card["place"] = "position = [2 * index - 1, 0, 2 + 18 * index] * [1 + 6 * index, 1, 1]; size = [1, 9, 0.01]"
    card["place"] += " * [1 + 6 * index, 1, 1]"
    look = {"scenery": {"cards": card}}
    sharp, focused = show(look), show({**look, "post": [{"effect": "focus", "distance": 3, "blur": 0.03}]})
    assert abs(focused - sharp)[:, 30:60].max() < 4
    assert abs(focused - sharp)[:, 100:130].mean() > 15


def test_effects_run_in_their_order(show):
    grey, red = {"effect": "grade", "saturation": 0}, {"effect": "grade", "gain": [1, 0.2, 0.2]}
    assert np.ptp(show({"sky": 0.3, "post": [red, {"effect": "bloom"}, grey]})[45, 80]) < 3
    assert np.ptp(show({"sky": 0.3, "post": [grey, {"effect": "bloom"}, red]})[45, 80]) > 60
    toned = show({"sky": "screen.x < 0 ? 0.02 : 0.9", "post": [{"effect": "split_tone", "strength": 1}]})
    assert toned[45, 10, 2] > 1.3 * toned[45, 10, 0] and toned[45, 150, 0] > toned[45, 150, 2] + 20


def test_a_still_is_a_videos_frame_at_any_rate(show, clip, tmp_path):
    """Its particles keep values from step to step, and feedback gives them trails."""
    step = ["velocity += (random_direction() * 3 + [kick - 0.3, 0, 0]) * dt", "position += velocity * dt", "size = 0.1"]
    drift = {"on": "beat", "count": 6, "life": 2, "start": "position = [0, 0.5, 2]; colour = 2", "step": step}
    look = {"particles": {"drift": drift}, "post": [{"effect": "feedback", "half_life": 0.15, "drift": [0, 1, 0]}]}
    without_trails = show({**look, "post": []}, "--quality", "low")
    wanted = show(look, "--quality", "low")
    assert wanted.sum() > 1.2 * without_trails.sum()
    for fps in (25, 50):
        span = ("--from", 3, "--to", 4.1, "--fps", fps, "--quality", "low")
        run("render", clip, *SHOW, "--look", tmp_path / "look.json", *span, "-o", tmp_path / "a.mov")
        errors = abs(video_frames(tmp_path / "a.mov", 160, 90) - wanted).mean(axis=(1, 2, 3))
        assert errors.argmin() == fps and errors.min() < 0.4 * abs(without_trails - wanted).mean()


def test_debris_falls_and_leaves_the_game_alone(show, clip, tmp_path):
    burst = {"on": "section", "shape": "debris", "life": 6, "material": "#ffffff", "force": 0.3, "bounce": 0.2}
    burst["start"] = "position = [0, 1.2, 3]; size = 0.2"
    look = {"camera": {"position": [0, 0, -1], "target": [0, 0, 1]}, "particles": {"burst": burst}}
    heights = [45 - np.nonzero(show(look, at=time)[..., 0] > 100)[0].mean() for time in (0.05, 0.6, 2)]
    assert heights[0] > 25 > heights[1] > 8 > heights[2] > 0

    for name in ("tunnel", "foundry"):
        flags = ("--look", name, "--recipe", "assault", "--size", "32x18", "--record", tmp_path / f"{name}.run")
        run("render", clip, *flags, "--quality", "low", "--at", 7, "-o", tmp_path / "a.png")
    assert (tmp_path / "tunnel.run").read_text() == (tmp_path / "foundry.run").read_text()


def test_a_look_extends_one_beside_it_and_can_remove_from_it(show, tmp_path):
    (tmp_path / "parts").mkdir()
    values = {"red": {"value": 0.1, "min": 0, "max": 1}, "green": "2 * red"}
    save(tmp_path / "parts/first.json", {"values": values, "sky": "[red, green, 0]", "scenery": {"floor": FLOOR}})
    (tmp_path / "parts/second.json").write_text('\ufeff{"extends": "first.json",\r\n"values": {"red": 0.2}}')
    light = light_of(show({"extends": "parts/second.json", "scenery": {"floor": None}}))
    assert light[5, 80] == pytest.approx([0.2, 0.4, 0], abs=0.02)
    assert light[85, 80] == pytest.approx(light[5, 80], abs=0.02)


def test_a_mistake_names_its_file_and_place(clip, tmp_path):
    def mistake(look):
        return refusal("looks", save(tmp_path / "a.json", look))

    save(tmp_path / "b.json", {"extends": "a.json"})
    save(tmp_path / "bad.json", {"fog": {"start": "1 +"}})
    assert "bad.json: fog.start: column 4" in mistake({"extends": "bad.json"})
    assert "sections[0].look: " in mistake({"sections": [{"when": "A", "look": "bad.json"}]})
    assert "in a circle" in mistake({"extends": "b.json"})
    assert 'did you mean "canyon"' in mistake({"extends": "canion"})
    assert "upgrade Warpbeat" in mistake({"version": 2})
    assert "is a recipe, not a look" in mistake({"extends": "hyperspace@2"})
    assert 'did you mean "bad.json"' in mistake({"extends": "bad"})
    assert 'did you mean "sun_height"' in mistake({"extends": "canyon", "values": {"sun_hieght": 0.1}})
    assert "scenery.clifs: there is none to remove" in mistake({"extends": "canyon", "scenery": {"clifs": None}})
    assert "not a look" in mistake(result("recipe", "harvest"))
    assert 'did you mean "nebula"' in refusal("render", clip, "--look", "nebla", "--at", 1, "-o", tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()


def test_a_new_value_may_resemble_an_inherited_one_if_it_is_used(tmp_path):
    look = {"extends": "canyon", "values": {"rock2": 0.5, "rock": "rock2", "spare": 1}, "materials": None}
    assert "no mistakes" in run("looks", save(tmp_path / "a.json", look)).stdout


def test_a_look_in_a_section_stays_whatever_its_own_sections_name(show, tmp_path):
    every = list("ABCDEFGH")
    save(tmp_path / "inner.json", {"sky": [0, 0.5, 0], "post": [], "sections": [{"when": every, "look": "ripple"}]})
    light = light_of(show({"sections": [{"when": every, "look": "inner.json"}]}))
    assert light[45, 80] == pytest.approx([0, 0.5, 0], abs=0.02)


def test_a_second_copy_leaves_an_edited_look_alone(tmp_path):
    run("looks", "canyon", "-o", tmp_path / "mine.json")
    (tmp_path / "mine.json").write_text('{"sky": 1}')
    assert "is there already" in run("looks", "canyon", "-o", tmp_path / "mine.json", status=2).stderr
    assert (tmp_path / "mine.json").read_text() == '{"sky": 1}'


@pytest.mark.parametrize("quality", ["high", "low"])
def test_a_sun_in_the_sky_does_not_shine_through_thin_fog(quality, show):
    wall = {"kind": "solids", "material": 0, "place": "position = [0, 0, 3]; size = [9, 9, 0.01]"}
    camera = {"position": [0, 0, -1], "target": [0, 0, 1]}
    look = {"camera": camera, "scenery": {"wall": wall}, "fog": {"start": 2, "end": 12}}
    light = light_of(show({**look, "sky": "1 + 50 * (direction.z > 0.995)"}, "--quality", quality))
    assert 0.05 < light[45, 80, 0] < 1.5 * light[45, 60, 0]


def test_wild_numbers_leave_the_rest_of_the_picture_whole(show):
    wild = "screen.x < -1 ? [1 / (screen.z), (0 * screen.z) / screen.z, -5] : 0.3"
    sparks = {"count": "1 / 0 + 500", "step": "position = 1e30 * 1e30 * random_direction(); size = 1e38; light = 1e38"}
    camera = {"position": 0, "target": 0, "angle": "1e9"}
    look = {"sky": wild, "camera": camera, "particles": {"sparks": sparks}, "post": [{"effect": "feedback"}]}
    assert light_of(show(look))[45, 120] == pytest.approx([0.3] * 3, abs=0.02)
