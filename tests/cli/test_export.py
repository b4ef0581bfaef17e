"""Many tracks at once, bundles, and levels for other tools."""

import csv
import hashlib
import json
import shutil
import subprocess

import mido
import numpy as np
import pytest

from tests.http.client import TOKEN, Server
from tests.support import (
    DIFFICULTIES,
    PROGRAM,
    ROOT,
    SAMPLE,
    files_in,
    read_sound,
    refusal,
    result,
    run,
    save,
    sox,
    times,
    tool,
    validate,
    wait_until,
    write_wav,
)

QUARTER_TICKS = 960


@pytest.fixture
def music(clip, tmp_path):
    (tmp_path / "music/world 2").mkdir(parents=True)
    for name in ("one.wav", "world 2/two.wav", ".hidden.wav"):
        shutil.copy(clip, tmp_path / "music" / name)
    (tmp_path / "music/cover.jpg").write_text("not a track")
    save(tmp_path / "music/world 2/two.recipe.json", {"extends": "assault", "seed": 5})
    return tmp_path / "music"


def test_a_folder_gets_every_difficulty_and_a_bad_file_stops_nothing(music, tmp_path):
    (music / "bad.mp3").write_text("only words")
    shutil.copy(music / "one.wav", music / "one.x.wav")
    shutil.copy(music / "one.wav", music / "one.wv")
    complaint = refusal("generate", music, "--recipe", "harvest", "-o", tmp_path / "out")
    for words in ("bad.mp3: is not audio", "one.wv: has the same name as", "[5/5]", "2 of 5 failed"):
        assert words in complaint
    made = files_in(tmp_path / "out")
    assert set(made) == {f"{name}.{tier}.json" for name in ("one", "one.x", "world 2/two") for tier in DIFFICULTIES}
    for name, recipe in (("one", "harvest"), ("world 2/two", music / "world 2/two.recipe.json")):
        alone = run("generate", music / f"{name}.wav", "--recipe", recipe, "--difficulty", "hard").stdout
        assert made[f"{name}.hard.json"].decode() == alone


def test_a_batch_says_what_it_needs(music, tmp_path):
    assert "-o FOLDER" in refusal("generate", music, status=2)
    (tmp_path / "empty").mkdir()
    assert "has audio files" in refusal("generate", tmp_path / "empty", "-o", tmp_path / "out")
    run("generate", music / "one.wav", "--difficulty", "easy", "-o", f"{tmp_path}/new/")
    assert list(files_in(tmp_path / "new")) == ["one.easy.json"]
    assert "--bundle DIR" in refusal("export", music, status=2)
    assert "--seed cannot" in refusal("export", "http://127.0.0.1:1", "--seed", 2, "--csv", "-", status=2)


def read_bundle(folder):
    files = files_in(folder)
    index = validate(json.loads(files.pop("index.json")), "bundle")
    parts = [
        part for each in index["levels"] for part in (each["audio"], each["spectrum"], *each["timelines"].values())
    ]
    found = {path: (len(data), hashlib.sha256(data).hexdigest()) for path, data in files.items()}
    assert {part["path"]: (part["bytes"], part["sha256"]) for part in parts} == found
    return [each["name"] for each in index["levels"]], files


def test_a_bundle_is_aligned_and_grows_without_losing_anything(music, clip):
    folder = music / "bundle"
    run("export", music / "world 2", "--bundle", folder)
    run("export", music, "--bundle", folder)
    names, files = read_bundle(folder)
    assert names == ["one", "two", "world 2/two"]
    source, shipped = read_sound(clip), read_sound(folder / "one/audio.ogg")
    assert len(shipped) == len(source)
    assert np.correlate(shipped[49000:61000], source[50000:60000]).argmax() == 1000
    run("export", music, "--bundle", folder, "--difficulty", "hard", "--seed", 8)
    before, (names, files) = files, read_bundle(folder)
    assert {path.split("/")[-1] for path in files if files[path] != before[path]} == {"hard.json"}
    assert "[2/2]" in run("generate", music, "--difficulty", "easy", "-o", music / "levels").stderr
    (music / "one.wav").write_text("spoilt")
    refusal("export", music / "one.wav", "--bundle", folder)
    assert read_bundle(folder) == (names, files)
    save(folder / "index.json", {"format": "warpbeat.bundle", "version": 2})
    assert "version 2" in refusal("export", music, "--bundle", folder)


def test_a_bundle_that_is_cut_off_lists_what_it_finished(clip, tmp_path):
    words = ["export", clip, SAMPLE, "--bundle", tmp_path, "--threads", "1"]
    with subprocess.Popen([PROGRAM, *words], stderr=subprocess.PIPE) as process:
        assert b"[1/2]" in process.stderr.readline()
        wait_until(lambda: list(tmp_path.glob(".partial-*")))
        process.kill()
    assert [each["name"] for each in json.loads((tmp_path / "index.json").read_text())["levels"]] == ["clip"]
    run("export", clip, "--bundle", tmp_path)
    assert read_bundle(tmp_path)[0] == ["clip"] and not list(tmp_path.glob(".*"))


def test_no_output_replaces_an_input_or_a_track(music):
    shutil.copy(ROOT / "samples/slipstream.mid", midi := music / "one.mid")
    (music / "one").mkdir()
    (music / "one/audio.ogg").write_text("the user's own")
    track, recipe, before = music / "one.wav", music / "world 2/two.recipe.json", files_in(music)
    for words in (
        ("export", track, "--midi", midi, "--tempo-map", midi),
        ("export", "--csv", music / "world 2/two.wav", track),
        ("export", track, "--bundle", music),
        ("analyze", track, "--spectrum", track),
        ("generate", track, "--recipe", recipe, "-o", recipe),
    ):
        assert "would be lost" in refusal(*words, status=(1, 2))
    assert files_in(music) == before
    assert "give it as --recipe" in run("generate", music / "world 2/two.wav").stderr


def test_a_bundle_from_a_server_is_what_it_has_published(clip, tmp_path):
    with Server(tmp_path) as server:
        track = server.add(clip.read_bytes())
        server.publish("clip", track=track)
        for name in ("clip", "draft"):
            server.ask("PUT", f"/v1/levels/{name}", {"track": track, "seed": 9})
        assert "set WARPBEAT_TOKEN" in refusal("export", server.url, "--bundle", tmp_path / "served")
        run("export", server.url, "--bundle", tmp_path / "served", env={"WARPBEAT_TOKEN": TOKEN})
    run("export", clip, "--bundle", tmp_path / "local")
    assert read_bundle(tmp_path / "served") == read_bundle(tmp_path / "local")
    assert "is the service running?" in refusal("export", server.url, "--bundle", tmp_path / "served")


def exported_rows(level, tmp_path):
    run("export", save(tmp_path / "level.json", level), "--csv", tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_no_cell_of_the_table_is_a_formula(level, tmp_path):
    names = ['=HYPERLINK("x")', "+1", "-2,\n3", " =3", "@sum", "é"]
    made = level(spawns=[{"at": 2 + i, "spawn": "gem", "id": name, "movable": True} for i, name in enumerate(names)])
    rows = exported_rows(made, tmp_path)
    assert [row["id"] for row in rows if row["source"] == "hand"] == [*(f"'{name}" for name in names[:-1]), "é"]
    assert [float(row["time"]) for row in rows] == sorted(times(made["spawns"]))
    assert ("13", "1") in {(row["bar"], row["beat"]) for row in rows if row["id"] == "phrases@13:1"}


def section_name(section):
    return f"{section['label']} ({section['role']})" if "role" in section else section["label"]


def test_labels_hold_the_sections_and_beats(sample, heard):
    rows = [line.split("\t") for line in run("export", sample, "--labels", "-").stdout.splitlines()]
    wanted = [(each["start"], each["end"], f"Section {section_name(each)}") for each in heard["sections"]]
    wanted += [(each["time"], each["time"], f"{each['bar']}:{each['beat']}") for each in heard["beats"]]
    assert [(float(start), float(end), label) for start, end, label in rows] == wanted


def export_tempo_map(level, folder):
    """The file's events by their type, each as its tick and its message, and a function from ticks to seconds."""
    run("export", save(folder / "level.json", level), "--tempo-map", folder / "grid.mid")
    file, events = mido.MidiFile(folder / "grid.mid"), {}
    assert file.ticks_per_beat == QUARTER_TICKS
    ticks = np.cumsum([message.time for message in file.tracks[0]])
    seconds = np.cumsum([message.time for message in file])
    for tick, message in zip(ticks, file.tracks[0], strict=True):
        events.setdefault(message.type, []).append((tick, message))
    return events, lambda tick: np.interp(tick, ticks, seconds)


def bar_lines(events):
    signatures, end = events["time_signature"], events["end_of_track"][0]
    return [
        tick
        for (start, signature), (stop, _) in zip(signatures, [*signatures[1:], end], strict=True)
        for tick in range(start, stop, 4 * QUARTER_TICKS * signature.numerator // signature.denominator)
    ]


def tempos(events):
    return [round(mido.tempo2bpm(message.tempo), 3) for _, message in events["set_tempo"]]


def steady_level(bpm, offset, meter=4, **tempo):
    level = json.loads((ROOT / "tests/level/duel.level.json").read_text())
    level["tempo"] = {"bpm": bpm, "meter": meter, **tempo}
    level["beats"] = [
        {"time": round(offset + beat * 60 / bpm, 4), "bar": beat // meter + 1, "beat": beat % meter + 1}
        for beat in range(20 * meter + 1)
    ]
    return level


@pytest.mark.parametrize("offset", [0, 0.1, 0.3, 0.7, 3.3, None])
def test_the_tempo_map_puts_every_bar_line_in_place(offset, sample, tmp_path):
    uneven = json.loads((ROOT / "tests/level/duel.level.json").read_text())
    made = uneven if offset is None else result("generate", sample, "--offset", offset, "--meter", 3)
    events, seconds = export_tempo_map(made, tmp_path)
    beats = [beat for beat in made["beats"] if beat["bar"] >= 1][1:]
    ticks = np.arange(0, events["end_of_track"][0][0], QUARTER_TICKS)
    ticks = ticks[seconds(ticks) > beats[0]["time"] - 0.001][: len(beats)]
    assert len(tempos(events)) <= 4
    assert seconds(ticks) == pytest.approx(times(beats), abs=0.001)
    assert [tick in bar_lines(events) for tick in ticks] == [beat["beat"] == 1 for beat in beats]


@pytest.mark.parametrize("bpm", [150, 134, 127.35])
@pytest.mark.parametrize(("beats", "late"), [(0, 0.0026), (4, -0.004), (0, 0.05), (1, -0.1), (1, 0.1), (6, 0.15)])
def test_the_tempo_map_starts_at_the_songs_tempo(bpm, beats, late, tmp_path):
    found = tempos(export_tempo_map(steady_level(bpm, beats * 60 / bpm + late), tmp_path)[0])
    assert found[0] == found[-1] == bpm
    assert len(found) == (1 if abs(late) < 0.01 else 3)


@pytest.mark.parametrize("meter", [2, 3, 4])
def test_compound_time_is_written_in_eighths(meter, tmp_path):
    level = steady_level(80, 0, meter, compound=True)
    events, seconds = export_tempo_map(level, tmp_path)
    ((_, signature),) = events["time_signature"]
    assert (signature.numerator, signature.denominator, signature.clocks_per_click) == (3 * meter, 8, 36)
    assert tempos(events) == [120]
    assert seconds(bar_lines(events)) == pytest.approx(times(level["beats"][::meter]))


def test_every_section_has_its_marker(tmp_path):
    level = steady_level(120, 0)
    starts = {"A": 0, "B": 8, "C": 8.1, "on the last beat": 40, "after it": 46}
    level["sections"] = [{"start": start, "end": 50, "label": label, "intensity": 1} for label, start in starts.items()]
    level["sections"][1]["role"] = "drop"
    events, seconds = export_tempo_map(level, tmp_path)
    assert [marker.text for _, marker in events["marker"]] == ["A", "B (drop)", "C", "on the last beat", "after it"]
    assert [seconds(tick) for tick, _ in events["marker"]] == pytest.approx([0, 8, 8, 40, 46])


def test_no_pulse_has_no_tempo_map(tmp_path):
    silence = write_wav(tmp_path / "silence.wav", np.zeros(99999))
    assert "no pulse" in refusal("export", silence, "--tempo-map", tmp_path / "a.mid", "--csv", tmp_path / "a.csv")
    assert not list(tmp_path.glob("a.*"))


def test_a_bundle_of_ten_times_the_levels_writes_ten_times_the_bytes(clip, tmp_path):
    def bytes_written(count):
        (folder := tmp_path / f"music{count}").mkdir()
        for number in range(count):
            (folder / f"{number}.ogg").hardlink_to(tmp_path / "tiny.ogg")
        words = (PROGRAM, "export", folder, "--bundle", tmp_path / f"bundle{count}", "--difficulty", "easy")
        counters = tool("sh", "-ec", '"$@"; cat /proc/$$/io', "sh", *words).decode()
        assert len(json.loads((tmp_path / f"bundle{count}/index.json").read_text())["levels"]) == count
        return int(counters.split("wchar:")[1].split()[0])

    sox(clip, tmp_path / "tiny.ogg", "trim", 0, 0.2)
    assert bytes_written(300) < 12 * bytes_written(30)
    assert (tmp_path / "bundle30/0/audio.ogg").read_bytes() == (tmp_path / "tiny.ogg").read_bytes()
    assert not list(tmp_path.glob("bundle*/.partial*"))


def notes_in(path):
    """Each as its start, its end and its first message, in order."""
    now, sounding, notes = 0, {}, []
    for message in mido.MidiFile(path):
        now += message.time
        if message.type == "note_on":
            assert message.note not in sounding
            notes.append([now, None, message])
            sounding[message.note] = notes[-1]
        elif message.type == "note_off":
            sounding.pop(message.note)[1] = now
    assert not sounding
    return notes


@pytest.mark.parametrize("flags", [(), ("--offset", 0.3), ("--change", "from=30,bpm=97,meter=3")])
def test_the_melody_and_the_drums_fall_on_their_sounds_under_the_tempo_map(sample, heard, tmp_path, flags):
    melody, drums, grid = (tmp_path / f"{name}.mid" for name in ("melody", "drums", "grid"))
    run("export", sample, *flags, "--melody", melody, "--drums", drums, "--tempo-map", grid)
    assert mido.MidiFile(melody).tracks[0] == mido.MidiFile(drums).tracks[0] == mido.MidiFile(grid).tracks[0]
    notes = notes_in(melody)
    assert [message.note for *_, message in notes] == [int(note["pitch"] + 0.5) for note in heard["melody"]]
    assert [start for start, *_ in notes] == pytest.approx(times(heard["melody"]), abs=0.002)
    assert [end - start for start, end, _ in notes] == pytest.approx(
        [n["duration"] for n in heard["melody"]], abs=0.003
    )
    hits = notes_in(drums)
    assert {message.channel for *_, message in hits} == {9} and len({message.velocity for *_, message in hits}) > 9
    for name, key in (("kick", 36), ("snare", 38), ("hat", 42)):
        wanted = times(onset for onset in heard["onsets"] if name in onset["drums"])
        assert len(wanted) > 20
        assert [start for start, _, message in hits if message.note == key] == pytest.approx(wanted, abs=0.002)


def test_a_melody_with_no_pulse_keeps_its_times(tmp_path):
    sox("-n", "-r", 44100, tone := tmp_path / "tone.wav", "synth", 2, "pluck", "A4", "gain", -6, "pad", 1.3, 1)
    run("export", tone, "--melody", tmp_path / "melody.mid")
    start, _, message = notes_in(tmp_path / "melody.mid")[0]
    assert (start, message.note) == (pytest.approx(1.3, abs=0.03), 69)


def test_notes_that_cannot_be_had_are_refused_before_any_file_is_written(sample, heard, level, tmp_path):
    labels, notes = tmp_path / "labels.txt", tmp_path / "notes.mid"
    older = save(tmp_path / "older.json", {key: value for key, value in heard.items() if key != "melody"})
    assert "has no melody" in refusal("export", older, "--labels", labels, "--melody", notes)
    assert "needs the track" in refusal("export", save(tmp_path / "level.json", level()), "--drums", notes, status=2)
    assert "two names" in refusal("export", sample, "--melody", notes, "--drums", notes, status=2)
    assert not labels.exists() and not notes.exists()


def test_the_ships_table_keeps_its_columns(level, tmp_path):
    columns = "id,time,bar,beat,appear,leave,x,radius,strength,prototype,role,path,parent,rule,source,properties"
    assert ",".join(exported_rows(level(), tmp_path)[0]) == columns


def test_a_charts_table_has_lanes_and_holds(level, tmp_path):
    chart = level(extends="keys")
    rows = exported_rows(chart, tmp_path)
    assert ",".join(rows[0]) == "id,time,bar,beat,appear,leave,lane,duration,strength,pattern,rule,source,properties"
    assert {row["id"]: (int(row["lane"]), float(row["duration"]), row["pattern"]) for row in rows} == {
        note["id"]: (note["lane"], note.get("duration", 0), note["cause"]["formation"]) for note in chart["spawns"]
    }
    assert [float(row["time"]) for row in rows] == sorted(times(chart["spawns"]))


def test_an_events_levels_table_and_labels_have_its_cues(level, tmp_path):
    made = level(extends="events")
    made["cues"][0]["name"] = "=two\tlines\nhere"
    rows = exported_rows(made, tmp_path)
    assert [row["name"].lstrip("'") for row in rows] == [cue["name"] for cue in made["cues"]]
    assert [(float(row["time"]), float(row["duration"]), json.loads(row["properties"])) for row in rows] == [
        (cue["time"], cue.get("duration", 0), cue.get("properties", {})) for cue in made["cues"]
    ]
    labels = [line.split("\t") for line in run("export", tmp_path / "level.json", "--labels", "-").stdout.splitlines()]
    cues = [(float(start), float(end)) for start, end, text in labels if text.startswith("Cue ")]
    assert np.allclose(cues, [(cue["time"], cue["time"] + cue.get("duration", 0)) for cue in made["cues"]])


@pytest.mark.parametrize("form", ["--tempo-map", "--melody", "--drums"])
def test_the_music_is_exported_alike_for_every_game(sample, tmp_path, form):
    for name in ("hyperspace", "keys", "events"):
        run("export", sample, "--recipe", name, form, tmp_path / f"{name}.mid")
    assert len(set(files_in(tmp_path).values())) == 1


def test_a_bundle_names_each_levels_game_and_never_mixes_two(music, tmp_path):
    def games():
        levels = validate(json.loads((tmp_path / "out/index.json").read_text()), "bundle")["levels"]
        return {each["name"]: (each["game"], len(each["timelines"])) for each in levels}

    run("export", music, "--recipe", "keys", "--bundle", tmp_path / "out")
    assert games() == {"one": ("keys", 4), "world 2/two": ("ship", 4)}
    run("export", music, "--recipe", "events", "--difficulty", "easy", "--bundle", tmp_path / "out")
    assert games() == {"one": ("events", 1), "world 2/two": ("ship", 4)}
