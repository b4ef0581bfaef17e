"""What a file says of itself: its artist, its tempo and its loop points, in each format of tag."""

import json
import struct

import numpy as np
import pytest

from tests.support import RATE, ffmpeg, result, run, save, tool, validate, write_wav

SECONDS = 2
FIELDS = {"ARTIST": "Zoë", "BPM": "172", "LOOPSTART": "22050", "LOOPLENGTH": "44100"}
LOOP = {"start": 0.5, "end": 1.5}
EVERYTHING = {"artist": "Zoë", "tagged_bpm": 172, "loop_points": LOOP}


@pytest.fixture
def tone(tmp_path):
    return write_wav(tmp_path / "tone.wav", 0.3 * np.sin(np.arange(SECONDS * RATE) * 0.06))


def tags_of(path):
    track = validate(result("analyze", path), "analysis")["track"]
    return {key: track[key] for key in EVERYTHING if key in track}


def tags_in(data, folder):
    (folder / "tagged").write_bytes(data)
    return tags_of(folder / "tagged")


def encoded(tone, container, fields, *options):
    path = tone.with_name("encoded")
    metadata = [word for name, value in fields.items() for word in ("-metadata", f"{name}={value}")]
    ffmpeg("-i", tone, *metadata, *options, "-f", container, path)
    return path


def chunk(name, body, order="<"):
    return name + struct.pack(f"{order}I", len(body)) + body + bytes(len(body) % 2)


def with_chunks(path, *chunks):
    data = path.read_bytes()
    return chunk(data[:4], data[8:] + b"".join(chunks), ">" if data[:4] == b"FORM" else "<")


def id3v2(**frames):
    """Version 2.3, in UTF-16."""
    bodies = {name: b"\1" + text.encode("utf-16") for name, text in frames.items()}
    body = b"".join(name.encode() + struct.pack(">IH", len(text), 0) + text for name, text in bodies.items())
    return b"ID3\3\0\0\0\0" + bytes(divmod(len(body), 128)) + body


def id3v1(artist):
    return struct.pack("3s30x30s65x", b"TAG", artist.encode("latin-1"))


def ape_tag(fields):
    values = {name.title(): value.encode() for name, value in fields.items()}
    items = b"".join(struct.pack("<II", len(text), 0) + name.encode() + b"\0" + text for name, text in values.items())
    return items + struct.pack("<8sIII12x", b"APETAGEX", 2000, len(items) + 32, len(values))


def acid(bpm, one_shot=False):
    return chunk(b"acid", struct.pack("<IHHfIHHf", one_shot, 60, 0, 0, 4, 4, 4, bpm))


def smpl(first, last):
    return chunk(b"smpl", struct.pack("<28xII6I", 1, 0, 0, 0, first, last, 0, 0))


@pytest.mark.parametrize(
    ("container", "codec"),
    [("ogg", "libvorbis"), ("ogg", "flac"), ("flac", "flac"), ("mp3", "mp3"), ("matroska", "flac"), ("wv", "wavpack")],
)
def test_named_tags_are_read(container, codec, tone):
    assert tags_of(encoded(tone, container, FIELDS, "-c:a", codec)) == EVERYTHING


@pytest.mark.parametrize("rate", [16000, 48000])
def test_opus_counts_at_48_khz_and_its_comments_may_span_pages(rate, tone):
    fields = {"LYRICS": "la " * 30000, **FIELDS, "LOOPSTART": 24000, "LOOPLENGTH": 48000}
    assert tags_of(encoded(tone, "opus", fields, "-ar", rate)) == EVERYTHING


@pytest.mark.parametrize(
    ("container", "name", "options"),
    [
        ("ipod", "tmpo", ()),
        ("asf", "WM/BeatsPerMinute", ()),
        ("mp3", "TBPM", ("-id3v2_version", 3)),
        ("mp3", "TBPM", ("-id3v2_version", 4)),
        ("aiff", "TBPM", ("-write_id3v2", 1)),
        ("adts", "TBPM", ("-write_id3v2", 1)),
        ("ogg", "Tempo", ("-c:a", "libspeex", "-ar", 16000)),
    ],
)
def test_each_container_has_its_own_name_for_the_tempo(container, name, options, tone):
    path = encoded(tone, container, {"artist": "A=B; C\\D #1", name: 172}, *options)
    assert tags_of(path) == {"artist": "A=B; C\\D #1", "tagged_bpm": 172}


def test_a_line_within_a_tag_is_no_tag(tone):
    assert tags_of(encoded(tone, "ipod", {"comment": "notes\nBPM=99"})) == {}


def test_the_chunks_of_a_wav_are_read(tone, tmp_path):
    info = chunk(b"LIST", b"INFO" + chunk(b"IART", "Zoë\0".encode()))
    assert tags_in(with_chunks(tone, acid(172), smpl(22050, 66149), info), tmp_path) == EVERYTHING
    tagged = with_chunks(tone, chunk(b"id3 ", id3v2(TPE1="Zoë", TBPM="172")))
    assert tags_in(tagged, tmp_path) == {"artist": "Zoë", "tagged_bpm": 172}
    assert tags_of(encoded(tone, "wav", {"artist": "Zoë"}, "-c:a", "mp3")) == {"artist": "Zoë"}


@pytest.mark.parametrize("odd", [acid(120, one_shot=True), acid(float("nan")), smpl(0, 999999), smpl(100, 200)])
def test_a_chunk_that_says_nothing_of_the_music_is_passed_over(odd, tone, tmp_path):
    assert tags_in(with_chunks(tone, odd), tmp_path) == {}


def test_an_aiff_loops_between_two_markers(tone, tmp_path):
    markers = chunk(b"MARK", struct.pack(">H HI2x HI2x", 2, 1, 22050, 2, 66150), ">")
    instrument = chunk(b"INST", struct.pack(">6BH3H6x", 60, 0, 0, 127, 1, 127, 0, 1, 1, 2), ">")
    tagged = with_chunks(encoded(tone, "aiff", {}), markers, instrument, chunk(b"AUTH", b"Zoe", ">"))
    assert tags_in(tagged, tmp_path) == {"artist": "Zoe", "loop_points": LOOP}


@pytest.mark.parametrize("container", ["mp3", "flac", "ogg"])
def test_tags_around_a_file_are_read(container, tone, tmp_path):
    bare = encoded(tone, container, {}).read_bytes()
    assert tags_in(bare + id3v1("Zoë"), tmp_path) == {"artist": "Zoë"}
    assert tags_in(bare + ape_tag(FIELDS) + id3v1("Cut sho"), tmp_path) == EVERYTHING
    tagged = id3v2(TPE1="Zoë", TBPM="172") + bare + id3v1("Cut sho")
    assert tags_in(tagged, tmp_path) == {"artist": "Zoë", "tagged_bpm": 172}


def commented(tone, *comments):
    options = [word for comment in comments for word in ("-c", comment)]
    tool("oggenc", "-Q", "--utf8", *options, tone, "-o", tone.with_suffix(".ogg"))
    return tone.with_suffix(".ogg")


@pytest.mark.parametrize(
    ("typed", "bpm"),
    [("172.00", 172), (" 172 BPM", 172), ("172bpm", 172), ("BPM: 90", 90), ("128,5", 128.5), ("99.99999", 100)]
    + [(nonsense, None) for nonsense in ("", "0", "19", "401", "-120", "fast", "nan", "1e2", "120-140", "9" * 400)],
)
def test_a_tempo_reads_as_people_type_it(typed, bpm, tone):
    assert tags_of(commented(tone, f"bpm={typed}")).get("tagged_bpm") == bpm


def test_nonsense_does_not_hide_a_later_tempo(tone):
    assert tags_of(commented(tone, "TEMPO=Allegro", "BPM=140")) == {"tagged_bpm": 140}


@pytest.mark.parametrize(
    ("comments", "loop"),
    [
        ("LoopStart=22050 LoopEnd=66150", (0.5, 1.5)),
        ("LOOP_START=0.5 LOOP_END=0:01.5", (0.5, 1.5)),
        ("LOOPSTART=1000", (0.0227, SECONDS)),
        ("LOOPSTART=0 LOOPLENGTH=0", (0, SECONDS)),
        ("LOOPEND=44100", (0, 1)),
        ("LOOPSTART=0 LOOPEND=88300", (0, SECONDS)),
        ("LOOPSTART=0 LOOPEND=99000", None),
        ("LOOPSTART=99000", None),
        ("LOOPSTART=44100 LOOPEND=22050", None),
        ("LOOPSTART=44100 LOOPLENGTH=1", None),
        ("LOOPSTART=soon", None),
        ("LOOPSTART=-1 LOOPLENGTH=44100", None),
        ("LOOPSTART=22050 LOOPEND=later", None),
    ],
)
def test_loop_points_must_lie_within_the_sound(comments, loop, tone):
    points = tags_of(commented(tone, *comments.split())).get("loop_points")
    assert (points and (points["start"], points["end"])) == loop


def test_the_artist_and_the_loop_reach_the_level_and_the_bundle(tone, tmp_path):
    path = commented(tone, *(f"{name}={value}" for name, value in FIELDS.items()))
    level = validate(result("generate", save(tmp_path / "analysis.json", result("analyze", path))), "level")
    assert (level["track"]["artist"], level["track"]["loop_points"]) == ("Zoë", LOOP)
    assert set(result("generate", tone)["track"]) == {"id", "title", "duration"}

    run("export", path, "--bundle", tmp_path / "bundle")
    (entry,) = validate(json.loads((tmp_path / "bundle/index.json").read_text()), "bundle")["levels"]
    assert (entry["artist"], entry["loop_points"]) == ("Zoë", LOOP)
