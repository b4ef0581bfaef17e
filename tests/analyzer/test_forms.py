"""The same sound, saved in the ways that people save it. Names say nothing, since content must decide."""

import os
import struct
import subprocess

import numpy as np
import pytest

from tests.support import distances, refusal, result, sox, times, tool, validate

FF = "ffmpeg -nostdin -v error -i in.wav"
ID3V1 = r"printf 'TAGCaf\351'; head -c 121 /dev/zero"
ID3V2 = r"printf 'ID3\3\0\0\0\0\0\24'; head -c 20 /dev/zero"
HALVES = "sox in.wav a.wav trim 0 4 && sox in.wav b.wav trim 4"
CENTRE = "sox in.wav six.wav remix 0 0 1,2 0 0 0"
# The blocks of b.wav with no header before them, as when a stream changes in mid-flow. The least header has 42 bytes.
BARE_BLOCKS = (
    "flac -s --no-padding --no-seektable b.wav && metaflac --remove-all --dont-use-padding b.flac"
    " && (flac -s -c a.wav; tail -c +43 b.flac) > out"
)
FORMS = {
    "aiff": "sox in.wav -t aiff out",
    "flac": "flac -s in.wav -o out",
    "vorbis": "oggenc -Q in.wav -o out",
    "opus": "opusenc --quiet in.wav out",
    "mp3": "lame --quiet in.wav out",
    "8 kHz mono": "sox in.wav -t wav -r 8000 -c 1 out",
    "384 kHz, 24 bits": "sox in.wav -t wav -r 384000 -b 24 out",
    "7.1": "sox in.wav -t wav out remix 1 2 1 2 1 2 1 2",
    "5.1 WAV, centre only": f"{CENTRE} && mv six.wav out",
    "5.1 Vorbis, centre only": f"{CENTRE} && oggenc -Q six.wav -o out",
    "anti-phase": "sox -D in.wav -t wav out remix 1 1i",
    "float above 1": f"{FF} -af volume=40:precision=float -c:a pcm_f32le -f wav out",
    "chained Ogg that changes rate": f"{HALVES} rate 22050 channels 1 && oggenc -Q -s 1 [ab].wav && cat ?.ogg > out",
    "Ogg with a Theora cover": f"{FF} -f lavfi -i color=s=16x16:d=0.1 -map 1 -map 0 -c:a libvorbis -f ogv out",
    "Ogg after ID3": f"({ID3V2}; oggenc -Q in.wav -o -) > out",
    "Ogg with an ID3v1 tail": f"(oggenc -Q in.wav -o -; {ID3V1}) > out",
    "piped FLAC": f"{FF} -f flac - | cat > out",
    "FLAC with an ID3v1 tail": f"(flac -s -c in.wav; {ID3V1}) > out",
    "32-bit FLAC": "sox in.wav -b 32 deep.wav && flac -s deep.wav -o out",
    "32-bit FLAC in Ogg": "sox in.wav -b 32 deep.wav && flac -s --ogg deep.wav -o out",
    "FLAC that changes channels": f"{HALVES} channels 1 && {BARE_BLOCKS}",
    "FLAC that changes rate": f"{HALVES} rate 22050 && {BARE_BLOCKS}",
    "two FLACs joined": f"{HALVES} && flac -s [ab].wav && cat ?.flac > out",
    "two tagged FLACs joined": f"{HALVES} rate 48000 channels 1 && flac -s [ab].wav"
    f" && (cat a.flac; {ID3V1}; {ID3V2}; cat b.flac) > out",
    "chained FLAC in Ogg": f"{HALVES} channels 1 && flac -s --ogg [ab].wav && cat ?.oga > out",
    "FLAC in Ogg after a cover": f"{FF} -f lavfi -i color=s=64x64:d=0.1 -map 1 -map 0 -c:a flac -f ogv out",
    "FLAC with long blocks": "flac -s --lax -b 32768 in.wav -o out",
    "FLAC with zeros after it": "(flac -s -c in.wav; head -c 5000 /dev/zero) > out",
    "MP3 after junk": "lame --quiet in.wav a.mp3 && (head -c 3000 /dev/zero | tr '\\0' x; cat a.mp3) > out",
    "free-format MP3": "lame --quiet --freeformat -b 400 in.wav out",
    "M4A": f"{FF} -f ipod out",
    "WebM": f"{FF} -c:a libopus -f webm out",
    "FLAC in Ogg": "flac -s --ogg in.wav -o out",
}
# These do not record their encoder's delay.
LATE_FORMS = {
    "VBR MP3 with no Xing header": "lame --quiet -V2 -t in.wav out",
    "two MP3s joined": f"{HALVES} && lame --quiet a.wav && lame --quiet b.wav && cat a.mp3 b.mp3 > out",
    "MP3 cut in mid-frame": "lame --quiet -t in.wav - | tail -c +200 > out",
    "free-format MP3 cut in mid-frame": "lame --quiet --freeformat -b 200 -t in.wav - | tail -c +200 > out",
    "free-format MP3 at a low rate": "lame --quiet --freeformat -b 50 --resample 22.05 in.wav out",
    "ADTS": f"{FF} -f adts out",
    "fragmented M4A": f"{FF} -movflags frag_keyframe+empty_moov -f ipod out",
}


def made(command, clip, folder):
    (folder / "in.wav").symlink_to(clip)
    subprocess.run(command, shell=True, check=True, cwd=folder, capture_output=True)
    return folder / "out"


@pytest.fixture(scope="module")
def plain(clip):
    return times(result("analyze", clip)["onsets"])


@pytest.mark.parametrize("form", [*FORMS, *LATE_FORMS])
def test_a_form_sounds_like_the_wav(form, clip, plain, tmp_path):
    analysis = result("analyze", made({**FORMS, **LATE_FORMS}[form], clip, tmp_path))
    late, found = form in LATE_FORMS, times(analysis["onsets"])
    assert analysis["track"]["duration"] == pytest.approx(8, abs=0.12 if late else 0.03)
    assert len(found) > 0.6 * len(plain)
    assert np.median(distances(found, plain)) < (0.055 if late else 0.006)
    assert late or len(analysis["warnings"]) == (form == "anti-phase")


def plucked_sample():
    """Signed bytes."""
    steps = np.arange(2000)
    return (120 * np.sin(steps * 0.4) * np.exp(-steps / 300)).astype("i1")


def protracker_module(signature, channels):
    """One pattern of 64 rows, with a note on every fourth, as in the two below."""
    sample = struct.pack(">22sHBBHH", b"pluck", 1000, 0, 64, 0, 1)
    rows = [(b"\x01\xac\x10\x00" if row % 4 == 0 else b"").ljust(4 * channels, b"\0") for row in range(64)]
    header = struct.pack("20s930sBB128s4s", b"Tiny", sample, 1, 127, b"", signature)
    return header + b"".join(rows) + plucked_sample().tobytes()


def fasttracker_module():
    rows = (b"\x83\x31\x01\x80" + b"\x80\x80" * 3) * 16
    header = struct.pack("<17s20sB20sH", b"Extended Module: ", b"Tiny", 0x1A, b"", 0x104)
    header += struct.pack("<I8H256x", 276, 1, 0, 2, 1, 1, 1, 6, 125)
    pattern = struct.pack("<IBHH", 9, 0, 64, len(rows)) + rows
    instrument = struct.pack("<I23xHI230x", 263, 1, 40) + struct.pack("<I8xB2xB24x", 2000, 64, 128)
    return header + pattern + instrument + np.diff(plucked_sample(), prepend=0).astype("i1").tobytes()


def scream_tracker_module():
    """Its pointers count in 16 bytes."""
    rows = b"\x20\x40\x01\0\0\0\0" * 16
    header = struct.pack("<28sBB2x6H4s4B12x", b"Tiny", 0x1A, 16, 2, 1, 1, 0, 0x1320, 1, b"SCRM", 64, 6, 125, 48)
    header += b"\0".ljust(32, b"\xff") + struct.pack("<BBHH10x", 0, 255, 7, 12)
    instrument = struct.pack("<B13xHI8xB3xI40x4s", 1, 20, 2000, 64, 8363, b"SCRS")
    return header + instrument + struct.pack("<H126s", len(rows) + 2, rows) + plucked_sample().tobytes()


MODULES = {
    "MOD": protracker_module(b"M.K.", 4),
    "MOD with 12 channels": protracker_module(b"12CH", 12),
    "XM": fasttracker_module(),
    "S3M": scream_tracker_module(),
}


@pytest.mark.parametrize("form", MODULES)
def test_a_tracker_module_is_played_once(form, tmp_path):
    (tmp_path / "out").write_bytes(MODULES[form])
    analysis = result("analyze", tmp_path / "out")
    assert (analysis["track"]["title"], analysis["track"]["duration"]) == ("Tiny", pytest.approx(7.68, abs=0.15))
    assert distances(np.arange(1, 16) * 0.48, times(analysis["onsets"])).max() < 0.015


def test_a_tracker_module_meets_the_same_limits(tmp_path):
    (tmp_path / "out").write_bytes(MODULES["MOD"])
    assert "longer than the limit" in refusal("analyze", tmp_path / "out", "--max-seconds", 3)
    assert "tracker module, which needs ffmpeg" in refusal("analyze", tmp_path / "out", env={"PATH": "/none"})


@pytest.mark.parametrize("text", ["Extended Module: how to write one", "IMPM", " " * 1080 + "M.K."])
def test_text_with_a_trackers_signature_is_refused(text, tmp_path):
    (tmp_path / "notes.mod").write_text(text + "These are only words.\n" * 500)
    assert "is not audio" in refusal("analyze", tmp_path / "notes.mod")


def test_quiet_raw_samples_are_no_free_format_mp3(tmp_path):
    (tmp_path / "out").write_bytes((b"\xff\xff" + bytes(98)) * 500 + b"\xff\xfb\0\0" * 500)
    assert "is not audio" in refusal("analyze", tmp_path / "out")


def test_a_wav_with_a_data_size_of_0_is_read_to_its_end(clip, tmp_path):
    data = clip.read_bytes()
    (tmp_path / "out").write_bytes(data[:40] + struct.pack("<I", 0) + data[44:])
    assert result("analyze", tmp_path / "out")["track"]["duration"] == pytest.approx(8)


@pytest.mark.parametrize("form", ["aiff", "flac", "vorbis", "opus", "mp3"])
def test_half_a_file_is_used_with_a_warning(form, clip, tmp_path):
    path = made(FORMS[form], clip, tmp_path)
    os.truncate(path, path.stat().st_size // 2)
    analysis = result("analyze", path)
    assert 2.5 < analysis["track"]["duration"] < 5
    assert any("were used" in warning for warning in analysis["warnings"])


def test_a_damaged_flac_keeps_its_timing_and_warns(clip, tmp_path):
    path = made(FORMS["flac"], clip, tmp_path)
    data = path.read_bytes()
    path.write_bytes(data[:200000] + bytes(100) + data[200100:])
    analysis = result("analyze", path)
    assert analysis["track"]["duration"] == pytest.approx(8)
    assert any("damaged" in warning for warning in analysis["warnings"])


@pytest.mark.parametrize(
    ("command", "title"),
    [
        (f"(lame --quiet in.wav -; {ID3V1}) > out", "Café"),
        ("oggenc -Q --utf8 -t 'Привет' in.wav -o out", "Привет"),
        ("flac -s -T TITLE=Tagged in.wav -o out", "Tagged"),
        (f"{FF} -metadata title=Boxed -f ipod out", "Boxed"),
        ("cp in.wav out", "out"),
    ],
)
def test_the_title_comes_from_the_tags_or_the_name(command, title, clip, tmp_path):
    assert result("analyze", made(command, clip, tmp_path))["track"]["title"] == title


@pytest.mark.parametrize("name", ["notes.txt", "notes.au", "notes.vox", "notes.gsm", "notes.mp3"])
def test_text_is_refused_whatever_its_name(name, tmp_path):
    (tmp_path / name).write_text("These are only words.\n" * 500)
    assert f"{name}: is not audio" in refusal("analyze", tmp_path / name)


def test_a_playlist_opens_nothing_else(clip, tmp_path):
    (tmp_path / "in.wav").symlink_to(clip)
    (tmp_path / "list.m4a").write_text("ffconcat version 1.0\nfile in.wav\n")
    assert "is not audio" in refusal("analyze", tmp_path / "list.m4a")


def test_what_cannot_be_read_is_named(clip, tmp_path):
    (tmp_path / "empty.wav").touch()
    sox(clip, "-r", 4000, tmp_path / "low.wav")
    sox(clip, tmp_path / "nine.wav", "remix", *[1] * 9)
    assert "is empty" in refusal("analyze", tmp_path / "empty.wav")
    assert "is a folder" in refusal("analyze", tmp_path)
    assert "No such file" in refusal("analyze", tmp_path / "missing.wav")
    assert "8 to 384 kHz" in refusal("analyze", tmp_path / "low.wav")
    assert "9 channels" in refusal("analyze", tmp_path / "nine.wav")
    assert "longer than the limit" in refusal("analyze", clip, "--max-seconds", 3)
    assert "larger than the limit" in refusal("analyze", clip, "--max-bytes", 1000)
    assert "needs ffmpeg; install it" in refusal("analyze", made(FORMS["M4A"], clip, tmp_path), env={"PATH": "/none"})


@pytest.mark.parametrize("effect", [("trim", 0, 0.1), ("trim", 0, "1s"), ("vol", 0)])
def test_a_moment_or_a_silence_gives_an_empty_level(effect, clip, tmp_path):
    tool("sox", "-D", clip, tmp_path / "odd.wav", *effect)
    analysis = validate(result("analyze", tmp_path / "odd.wav"), "analysis")
    assert (analysis["beats"], analysis["tempo"]["bpm"]) == ([], 0)
    assert effect[0] != "vol" or not analysis["peaks"] + analysis["onsets"]
    assert validate(result("generate", tmp_path / "odd.wav"), "level")["spawns"] == []
