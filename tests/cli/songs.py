"""Reads exported songs as the games would, and holds them to the levels that they were made from."""

import json
import re
import zipfile
from dataclasses import dataclass
from typing import Any

import numpy as np

from tests.support import ROOT, distances, run, times, tool

OSU_LEAD = 0.02
OSU_NAMES = {"easy": "Easy", "normal": "Normal", "hard": "Hard", "expert": "Expert"}
STEPMANIA_NAMES = {"easy": "Easy", "normal": "Medium", "hard": "Hard", "expert": "Challenge"}


@dataclass
class Song:
    levels: dict[str, Any]  # by difficulty
    osu: dict[str, Any]  # what osu-parsers read, by the chart's name
    parsed: Any  # what simfile-parser read
    tags: dict[str, str]  # of the simfile
    charts: dict[str, list[str]]  # the fields of each #NOTES, by the chart's name


def simfile_tags(text):
    """Each tag as its name and fields. simfile-parser knows neither escapes nor the offset."""
    text = re.sub("//.*", "", text)
    for tag in re.findall(r"#((?:\\.|[^\\;#])*;)", text):
        yield [re.sub(r"\\(.)", r"\1", field).strip() for field in re.findall(r"((?:\\.|[^\\:;])*)[:;]", tag)]


def read_song(folder, levels):
    """From song.osz and the folder sm, if there is one."""
    with zipfile.ZipFile(folder / "song.osz") as archive:
        assert archive.testzip() is None
        beatmaps = [archive.extract(name, folder / "osz") for name in archive.namelist() if name.endswith(".osu")]
        archive.extract("song.ogg", folder / "osz")
    read = json.loads(tool("node", "tests/cli/read_songs.js", folder / "sm", *beatmaps, cwd=ROOT))
    tags = list(simfile_tags((folder / "sm/song.sm").read_text())) if (folder / "sm").exists() else []
    return Song(
        levels=levels,
        osu={chart["version"]: chart for chart in read["osu"]},
        parsed=read["stepmania"],
        tags={name: fields[0] for name, *fields in tags if name != "NOTES"},
        charts={fields[2]: fields for name, *fields in tags if name == "NOTES"},
    )


def export_song(track, folder, *flags, stepmania=True):
    """Exports it, reads it back, and checks it against the levels that `generate` makes with the same flags."""
    folder.mkdir(exist_ok=True)
    targets = ["--osu", folder / "song.osz", *(["--stepmania", folder / "sm"] if stepmania else [])]
    run("export", track, *flags, *targets)
    run("generate", track, *flags, "-o", f"{folder}/levels/")
    levels = [json.loads(path.read_text()) for path in (folder / "levels").iterdir()]
    song = read_song(folder, {level["difficulty"]: level for level in levels})
    assert_faithful(song)
    return song


def in_order(notes):
    """Rows of start, end and lane, by lane and then by time."""
    return np.array(sorted(notes, key=lambda note: (note[2], note[0])))


def notes_of(level):
    end = level["track"]["duration"]
    return in_order((s["time"], min(s["time"] + s.get("duration", 0), end), s["lane"]) for s in level["spawns"])


def tempos_of(song):
    """Rows of beat and BPM."""
    return np.array([pair.split("=") for pair in song.tags["BPMS"].split(",")], float)


def simfile_seconds(song, beats):
    starts, bpms = tempos_of(song).T
    starts = np.r_[starts, 1e6]
    return np.interp(beats, starts, np.r_[0, np.cumsum(np.diff(starts) * 60 / bpms)]) - float(song.tags["OFFSET"])


def simfile_notes(song, name):
    notes, held = [], {}
    for number, measure in enumerate(song.charts[name][5].split(",")):
        rows = measure.split()
        assert len(rows) in (4, 8, 12, 16, 24, 32, 48, 64, 192)
        seconds = simfile_seconds(song, 4 * (number + np.arange(len(rows)) / len(rows)))
        for time, row in zip(seconds, rows, strict=True):
            for lane, symbol in enumerate(row):
                assert symbol in ("03" if lane in held else "012")
                if symbol == "2":
                    held[lane] = time
                elif symbol != "0":
                    notes.append((held.pop(lane, time), time, lane))
    assert not held
    return in_order(notes)


def osu_snap_errors(chart):
    """Seconds from each press and release to the grid of the timing point before it."""
    moments = np.array(chart["notes"])[:, :2].ravel()
    index = np.searchsorted(times(chart["points"]), moments, "right") - 1
    assert index.min() >= 0
    since = moments - times(chart["points"])[index]
    steps = np.array([point["period"] for point in chart["points"]])[index] / np.array([[12], [16]])
    return abs(np.round(since / steps) * steps - since).min(axis=0)


def osu_bar_lines(chart):
    """The times of the sound at which the game draws them, up to the last note."""
    ends = [*times(chart["points"])[1:], max(note[1] for note in chart["notes"])]
    lines = []
    for point, end in zip(chart["points"], ends, strict=True):
        lines += list(np.arange(point["time"], end - 0.003, point["period"] * point["meter"])[int(point["hidden"]) :])
    return np.array(lines) + OSU_LEAD


def assert_bars_match(chart, level):
    lines, beats = osu_bar_lines(chart), times(level["beats"])
    downbeats = times([beat for beat in level["beats"] if beat["beat"] == 1])
    assert distances(lines[(lines > beats[0]) & (lines < beats[-1])], downbeats).max() < 0.002
    first, last = chart["notes"][0][0] + OSU_LEAD, chart["notes"][-1][0]
    assert distances(downbeats[(downbeats > first) & (downbeats < last)], lines).max() < 0.002


def assert_faithful(song):
    levels = {tier: level for tier, level in song.levels.items() if level["spawns"]}
    assert set(song.osu) == {OSU_NAMES[tier] for tier in levels}
    for tier, level in levels.items():
        chart, wanted = song.osu[OSU_NAMES[tier]], notes_of(level)
        assert (chart["mode"], chart["lanes"], chart["audio"]) == (3, level["lanes"], "song.ogg")
        assert abs(in_order(chart["notes"]) + np.array([OSU_LEAD, OSU_LEAD, 0]) - wanted).max() <= 0.0026
        assert osu_snap_errors(chart).max() <= 0.002
        if level["beats"]:
            assert_bars_match(chart, level)
        if song.tags:
            assert len(song.charts) == len(levels)
            assert abs(simfile_notes(song, STEPMANIA_NAMES[tier]) - wanted).max() <= 0.0076
