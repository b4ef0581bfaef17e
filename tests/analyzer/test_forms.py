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
    "MP3 after junk": "lame --quiet in.wav a.mp3 && (head -c 3000 /dev/zero | tr '\\0' x; cat a.mp3) > out",
    "M4A": f"{FF} -f ipod out",
    "WebM": f"{FF} -c:a libopus -f webm out",
    "FLAC in Ogg": "flac -s --ogg in.wav -o out",
}
# These do not record their encoder's delay.
LATE_FORMS = {
    "VBR MP3 with no Xing header": "lame --quiet -V2 -t in.wav out",
    "two MP3s joined": f"{HALVES} && lame --quiet a.wav && lame --quiet b.wav && cat a.mp3 b.mp3 > out",
    "MP3 cut in mid-frame": "lame --quiet -t in.wav - | tail -c +200 > out",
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
