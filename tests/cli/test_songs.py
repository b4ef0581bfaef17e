"""Songs for osu!mania and StepMania, read back by other people's parsers."""

import resource
import shutil
import subprocess
import zipfile

import numpy as np
import pytest

from tests.cli.songs import STEPMANIA_NAMES, export_song, notes_of, osu_bar_lines, simfile_notes, tempos_of
from tests.support import (
    DIFFICULTIES,
    PROGRAM,
    RATE,
    SAMPLE,
    SAMPLE_BAR,
    band,
    ffmpeg,
    files_in,
    read_sound,
    refusal,
    run,
    save,
    sox,
    write_wav,
)

KEYS = ("--recipe", "keys")


def keys_recipe(folder, **content):
    return "--recipe", save(folder / "recipe.json", {"extends": "keys", **content})


def placed(folder, notes, **content):
    """A recipe with these notes and no others."""
    return keys_recipe(folder, rules=[{"name": "lead", "enabled": False}], spawns=notes, **content)


@pytest.fixture(scope="module")
def sample_song(tmp_path_factory):
    return export_song(SAMPLE, tmp_path_factory.mktemp("song"), *KEYS)


@pytest.fixture(scope="module")
def short(clip, tmp_path_factory):
    """An Ogg that an export need not encode."""
    path = tmp_path_factory.mktemp("short") / "short.ogg"
    sox(clip, path)
    return path


def test_stars_rise_with_each_tier_and_reach_three(sample_song):
    stars = [sample_song.osu[name]["stars"] for name in ("Easy", "Normal", "Hard", "Expert")]
    assert np.diff(stars).min() > 0.2 and stars[0] < 2 and stars[-1] >= 3
    meters = [int(sample_song.charts[STEPMANIA_NAMES[tier]][3]) for tier in DIFFICULTIES]
    assert np.diff(meters).min() > 0


def test_a_steady_song_has_one_tempo_and_its_notes_stay_where_they_are(sample_song):
    assert tempos_of(sample_song) == pytest.approx(np.array([[0, 132]]), abs=0.01)
    assert [point["meter"] for point in sample_song.osu["Expert"]["points"]] == [4]
    assert abs(simfile_notes(sample_song, "Challenge") - notes_of(sample_song.levels["expert"])).max() < 0.002


def test_the_simfile_parser_finds_every_press_and_hold(sample_song):
    assert (sample_song.parsed["title"]["titleName"], sample_song.parsed["displayBpm"]) == ("Slipstream", "132")
    for tier, name in zip(DIFFICULTIES, ("basic", "difficult", "expert", "challenge"), strict=True):
        chart, notes = sample_song.parsed["charts"][f"single-{name}"], notes_of(sample_song.levels[tier])
        presses = [
            (arrow["offset"] * SAMPLE_BAR, lane)
            for arrow in chart["arrows"]
            for lane, symbol in enumerate(arrow["direction"])
            if symbol != "0"
        ]
        wanted = np.array(sorted((start, lane) for start, _, lane in notes))
        assert np.array(presses) - [presses[0][0], 0] == pytest.approx(wanted - [wanted[0, 0], 0], abs=0.003)
        assert len(chart["freezes"]) == np.sum(notes[:, 1] > notes[:, 0]) > 0


def test_the_audio_is_vorbis_that_lines_up_with_what_was_analysed(clip, tmp_path):
    ffmpeg("-i", clip, "-ar", 48000, "-write_xing", 0, track := tmp_path / "late.mp3")
    song = export_song(track, tmp_path, *KEYS, "--difficulty", "hard")
    assert list(song.osu) == list(song.charts) == ["Hard"]
    audio = (tmp_path / "sm/song.ogg").read_bytes()
    assert b"\x01vorbis" in audio[:64] and audio == (tmp_path / "osz/song.ogg").read_bytes()
    source, shipped = read_sound(track), read_sound(tmp_path / "sm/song.ogg")
    assert abs(np.correlate(shipped[48000:62000], source[50000:60000]).argmax() - 2000) <= 1


def test_changes_of_tempo_and_meter_keep_their_bar_lines(tmp_path):
    sox(SAMPLE, track := tmp_path / "part.ogg", "trim", 20, 24)
    changes = ["--change", "from=8,to=16,bpm=151,offset=8,meter=7", "--change", "from=16,bpm=97,offset=16,meter=3"]
    song = export_song(track, tmp_path, *KEYS, "--bpm", 132, "--offset", 0.9, "--meter", 5, *changes)
    points = {(round(60 / point["period"]), point["meter"]) for point in song.osu["Hard"]["points"]}
    assert points >= {(132, 5), (151, 7), (97, 3)}
    assert set(tempos_of(song)[:, 1].round()) >= {132, 151, 97}


def test_a_tracked_grid_is_followed_beat_by_beat(tmp_path):
    beats = 0.3 + np.cumsum(0.5 + 0.06 * np.sin(np.arange(40) / 4))
    track = write_wav(tmp_path / "rubato.wav", band(beats, np.arange(40) % 4, 20))
    song = export_song(track, tmp_path, *KEYS)
    assert len(tempos_of(song)) > 10
    assert any(point["hidden"] for point in song.osu["Hard"]["points"])


def test_a_pickup_gets_a_bar_of_its_own(short, tmp_path):
    notes = [{"at": 0.75, "lane": 0}, {"at": 1.25, "lane": 1}, {"at": 5.25, "lane": 2}]
    song = export_song(short, tmp_path, *placed(tmp_path, notes), "--bpm", 120, "--offset", 1.25)
    assert float(song.tags["OFFSET"]) == pytest.approx(0.75, abs=0.001)
    assert osu_bar_lines(song.osu["Easy"]) == pytest.approx([-0.75, 1.25, 3.25], abs=0.001)


@pytest.mark.parametrize(("bpm", "written_bpm"), [(120, 120), (40, 160)])
def test_notes_off_the_grid_stay_on_their_sounds(short, tmp_path, bpm, written_bpm):
    notes = [{"at": 1.0 + 0.617 * i, "lane": i % 4, **({"duration": 0.411} if i % 3 == 0 else {})} for i in range(11)]
    song = export_song(short, tmp_path, *placed(tmp_path, notes), "--bpm", bpm, "--offset", 0, "--meter", 3)
    assert any(point["hidden"] for point in song.osu["Easy"]["points"])
    assert {round(60 / point["period"]) for point in song.osu["Easy"]["points"]} == {bpm}
    assert tempos_of(song).tolist() == [[0, written_bpm]]


def test_a_track_with_no_pulse_is_timed_at_120(tmp_path):
    track = write_wav(tmp_path / "silence.wav", np.zeros(6 * RATE))
    notes = [{"at": 0.9 + 0.731 * i, "lane": i % 4} for i in range(6)]
    song = export_song(track, tmp_path, *placed(tmp_path, notes))
    assert not song.levels["easy"]["beats"] and tempos_of(song).tolist() == [[0, 120]]


def test_a_loop_is_played_once_and_its_hold_ends_at_the_seam(tmp_path):
    sox(SAMPLE, track := tmp_path / "loop.ogg", "trim", 12 * SAMPLE_BAR, 4 * SAMPLE_BAR)
    song = export_song(
        track, tmp_path, "--loop", *keys_recipe(tmp_path, spawns=[{"at": "4:4", "lane": 1, "duration": 1}])
    )
    assert song.levels["hard"]["loop"]
    assert simfile_notes(song, "Hard")[:, 1].max() == pytest.approx(4 * SAMPLE_BAR, abs=0.002)


@pytest.mark.parametrize(
    ("lanes", "game"),
    [(2, None), (3, "dance-threepanel"), (5, "pump-single"), (6, "dance-solo"), (7, "kb7-single"), (8, "dance-double")],
)
def test_each_number_of_lanes_has_its_game(short, tmp_path, lanes, game):
    flags = keys_recipe(tmp_path, lanes=lanes)
    song = export_song(short, tmp_path, *flags, "--difficulty", "expert", stepmania=bool(game))
    if game:
        assert song.charts["Challenge"][0] == game
        assert {len(row) for row in song.charts["Challenge"][5].replace(",", "").split()} == {lanes}
    else:
        targets = ["--osu", tmp_path / "new.osz", "--stepmania", tmp_path / "new"]
        assert "StepMania has no game of 2 lanes" in refusal("export", short, *flags, *targets)
        assert not list(tmp_path.glob("new*"))


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("A\\B: C; #NOTES:x; http://d///e\\", None),
        ("// \"Quoted\" 'twice', [Metadata]", None),
        ("one\r\n[HitObjects]\n#BPMS:0=1;\ttwo", "one  [HitObjects] #BPMS:0=1; two"),
        ("Été 夜に駆ける 🎵", None),
        ("../CON<>|?*.", None),
        ("夜" * 300, "夜" * 85),
    ],
)
def test_an_awkward_title_and_artist_arrive_whole(short, tmp_path, given, shown):
    tags = ["-metadata:s:a", f"title={given}", "-metadata:s:a", f"artist={given}"]
    ffmpeg("-i", short, "-c", "copy", *tags, track := tmp_path / "tagged.ogg")
    song = export_song(track, tmp_path, *KEYS, "--difficulty", "easy")
    names = [*song.osu["Easy"]["titles"], *song.osu["Easy"]["artists"], song.tags["TITLE"], song.tags["ARTIST"]]
    assert names == [shown or given] * 6
    assert list(song.parsed["charts"]) == ["single-basic"]
    assert set(files_in(tmp_path / "sm")) == {"song.ogg", "song.sm"}
    assert zipfile.ZipFile(tmp_path / "song.osz").namelist() == ["song.ogg", "easy.osu"]


def test_a_song_with_no_title_or_artist_gets_them(clip, tmp_path):
    ffmpeg("-i", clip, "-map_metadata", -1, track := tmp_path / " .wav")
    song = export_song(track, tmp_path, *KEYS, "--difficulty", "easy")
    assert (song.tags["TITLE"], song.tags["ARTIST"]) == ("Untitled", "Unknown artist")


def test_a_chart_with_no_notes_is_left_out(short, tmp_path):
    flags = keys_recipe(tmp_path, difficulties={"easy": {"density": 0}})
    assert "easy chart has no notes" in run("export", short, *flags, "--osu", tmp_path / "song.osz").stderr
    assert "easy.osu" not in zipfile.ZipFile(tmp_path / "song.osz").namelist()
    assert "gives no notes" in refusal("export", short, *placed(tmp_path, []), "--osu", tmp_path / "song.osz")


def test_a_second_export_leaves_what_a_first_would(short, tmp_path):
    def export(track, name, *flags, **options):
        targets = ["--osu", tmp_path / name / "a.osz", "--stepmania", tmp_path / name]
        run("export", track, *KEYS, *flags, *targets, **options)
        return files_in(tmp_path / name)

    first = export(short, "fresh", "--difficulty", "hard")
    sox(short, other := tmp_path / "other.ogg", "trim", 1)
    export(other, "used")
    (tmp_path / "used/banner.png").write_text("the user's")
    (tmp_path / "used/.partial-abcdef").mkdir()
    (tmp_path / "used/.partial-abcdef/song.ogg").write_text("cut off")
    again = export(short, "used", "--difficulty", "hard", "--threads", 1, env={"TZ": "NZST-12"})
    assert again == {**first, "banner.png": b"the user's"}


@pytest.mark.parametrize("name", ["sm/song.ogg", "sm/song.sm", "sm/Other.SSC", "song.osz", "sm"])
def test_a_file_that_no_export_wrote_stops_both(short, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("the user's")
    complaint = refusal("export", short, *KEYS, "--osu", tmp_path / "song.osz", "--stepmania", tmp_path / "sm")
    assert f"{name}: " in complaint
    assert files_in(tmp_path) == {name: b"the user's"}


def test_audio_that_the_user_put_in_its_place_is_kept(short, tmp_path):
    run("export", short, *KEYS, "--stepmania", tmp_path)
    shutil.copy(SAMPLE, tmp_path / "song.ogg")
    assert "would be lost" in refusal("export", short, *KEYS, "--stepmania", tmp_path)


def test_a_write_that_fails_leaves_the_old_song(short, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    words = ["export", short, *KEYS, "--osu", tmp_path / "song.osz"]
    run(*words)
    before, size = files_in(tmp_path), short.stat().st_size + 100
    options = {"preexec_fn": limit_files, "restore_signals": False, "capture_output": True}
    done = subprocess.run([PROGRAM, *words, "--seed", "2"], **options)
    assert done.returncode == 1 and b"song.osz: cannot write it" in done.stderr
    assert files_in(tmp_path) == before


def test_it_says_what_it_needs(short, sample, tmp_path):
    osz = ("--osu", tmp_path / "song.osz")
    for words, advice, status in (
        ((short, *osz), "is for the ship game", 1),
        ((short, "--recipe", "events", "--stepmania", tmp_path / "sm"), "--recipe keys", 1),
        ((sample, *KEYS, *osz), "a song needs the audio", 1),
        ((short.parent, *KEYS, *osz), "give one track", 2),
        ((short, short, *KEYS, *osz), "give one track", 2),
        ((short, *KEYS, *osz, "--csv", "-"), "export takes", 2),
        ((short, *KEYS, "--osu", tmp_path / "song.zip"), "ends in .osz", 2),
        ((short, *KEYS, "--stepmania", ""), "name of a folder", 2),
    ):
        assert advice in refusal("export", *words, status=status)
    assert not list(tmp_path.iterdir())
