"""Videos for posting: their formats, their credits and their seamless loops."""

import json

import numpy as np
import pytest
from PIL import Image

from tests.support import RATE, ROOT, SAMPLE, SAMPLE_BAR, ffmpeg, read_sound, refusal, run, sox, tool, write_wav
from tests.viewer.pictures import video_frames

TINY = ("--size", "96x54", "--quality", "low")


def probe(path):
    """Its tags, its picture's stream, and any others."""
    found = json.loads(tool("ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", path))
    return {name.lower(): value for name, value in found["format"]["tags"].items()}, *found["streams"]


@pytest.mark.parametrize(
    ("name", "flags", "codec", "profile", "pixels", "sound_codec"),
    [
        ("a.mp4", (), "h264", "High", "yuv420p", "aac"),
        ("a.MOV", (), "prores", "HQ", "yuv422p", "pcm_s24le"),
        ("a.mov", ("--alpha",), "prores", "4444", "yuva444p", "pcm_s24le"),
        ("a.webm", ("--alpha",), "vp9", "Profile 0", "yuv420p", "opus"),
    ],
)
def test_a_video_says_what_it_is(name, flags, codec, profile, pixels, sound_codec, clip, tmp_path):
    names = ("--title", "-y 100% =;#\\", "--artist", " Zoë ")
    run("render", clip, *TINY, "--from", 2, "--to", 2.2, "--fps", 20, *names, *flags, "-o", tmp_path / name)
    tags, picture, sound = probe(tmp_path / name)
    assert (tags["title"], tags["artist"]) == ("-y 100% =;#\\", "Zoë")
    assert (picture["codec_name"], picture["profile"]) == (codec, profile) and picture["pix_fmt"].startswith(pixels)
    assert picture["color_space"] == picture["color_primaries"] == picture["color_transfer"] == "bt709"
    assert (sound["codec_name"], sound["sample_rate"]) == (sound_codec, "48000")
    if codec == "vp9":
        assert {name.lower(): value for name, value in picture["tags"].items()}["alpha_mode"] == "1"
    else:
        content = (tmp_path / name).read_bytes()
        assert content.index(b"moov") < content.index(b"mdat")


def test_alpha_is_straight_and_survives_each_format(clip, still, tmp_path):
    show = (*TINY, "--view", "show", "--look", "nebula", "--caption", "none", "--alpha")
    picture = still(*show, "--at", 2)
    alpha = picture[..., 3]
    faint = (alpha > 8) & (alpha < 64)
    assert (alpha < 8).mean() > 0.1 and alpha.max() > 200 and faint.any()
    assert np.median(picture[faint, :3].max(axis=1)) > 128  # premultiplied, it could not pass its alpha
    for name, decoder in (("a.mov", "prores"), ("a.webm", "libvpx-vp9")):
        run("render", clip, *show, "--from", 2, "--to", 2.05, "--fps", 20, "-o", tmp_path / name)
        frame = ffmpeg("-c:v", decoder, "-i", tmp_path / name, "-pix_fmt", "rgba", "-f", "rawvideo", "-")
        assert abs(np.frombuffer(frame, "u1").reshape(54, 96, 4)[..., 3] - alpha).mean() < 6


@pytest.mark.parametrize(("look", "warning"), [("ripple", "it is empty"), ("docs/examples/halo.glsl", "it is opaque")])
def test_an_alpha_that_is_of_no_use_is_warned_of(look, warning, clip, tmp_path):
    def warnings(name):
        flags = ("--view", "show", "--look", name, "--caption", "none", "--alpha", "--at", 2)
        return run("render", clip, *TINY, *flags, "-o", tmp_path / "a.png", cwd=ROOT).stderr

    assert warning in warnings(look)
    assert "--alpha" not in warnings("nebula")


@pytest.mark.parametrize(("fps", "rate"), [("29.97", "30000/1001"), ("23.98", "24000/1001"), ("12.5", "25/2")])
def test_a_frame_rate_need_not_be_whole(fps, rate, clip, tmp_path):
    run("render", clip, *TINY, "--from", 2, "--to", 2.5, "--fps", fps, "-o", tmp_path / "a.mov")
    assert probe(tmp_path / "a.mov")[1]["r_frame_rate"] == rate


def test_an_input_is_never_the_output(clip, tmp_path):
    Image.new("RGB", (40, 40), "red").save(tmp_path / "cover.png")
    ffmpeg("-i", clip, tmp_path / "song.mp4")
    for path, words in (
        (tmp_path / "cover.png", (clip, "--cover", tmp_path / "cover.png", "--at", 1)),
        (tmp_path / "song.mp4", (tmp_path / "song.mp4",)),
    ):
        before = path.read_bytes()
        assert "would be lost" in run("render", *words, *TINY, "-o", path, status=2).stderr
        assert path.read_bytes() == before


def test_the_cover_in_the_tags_is_shown_unless_another_is_given(clip, still, tmp_path):
    for colour in ("red", "lime"):
        Image.new("RGB", (40, 40), colour).save(tmp_path / f"{colour}.png")
    tool("flac", "--until=0:02", "--picture", tmp_path / "red.png", clip, "-o", tmp_path / "a.flac")
    show = (*TINY, "--view", "show", "--look", "sleeve", "--at", 1)
    tagged = still(*show, source=tmp_path / "a.flac")[27, 44]
    given = still(*show, "--cover", tmp_path / "lime.png", source=tmp_path / "a.flac")[27, 44]
    assert tagged[0] > tagged[1] + 80 and given[1] > given[0] + 80


def test_the_credits_come_from_the_tags_and_a_bad_cover_is_named(clip, tmp_path):
    track, video = tmp_path / "a.flac", tmp_path / "a.webm"
    ffmpeg("-i", clip, "-t", 2, "-metadata", "title=夜明け", "-metadata", "artist=Кино", track)
    done = run("render", track, *TINY, "--to", 0.1, "--silent", "-o", video)
    tags, _ = probe(video)
    assert (tags["title"], tags["artist"], done.stderr) == ("夜明け", "Кино", "")

    Image.effect_noise((64, 64), 50).save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:60])
    for cover, cause in (("none.png", "cannot open"), ("a.flac", "is not a PNG"), ("cut.png", "is damaged")):
        assert f"--cover {cover}: {cause}" in refusal("render", track, "--cover", cover, "-o", "b.mp4", cwd=tmp_path)
    flags = ("--cover", tmp_path / "whole.png", "--at", 1, "-o", tmp_path / "b.png")
    assert "a cover needs ffmpeg" in refusal("render", track, *flags, env={"PATH": "/none"})


def test_a_character_that_no_font_has_gets_one_warning(clip, tmp_path):
    done = run("render", clip, *TINY, "--title", "a\U000e01f0\U0010fff0", "--at", 1, "-o", tmp_path / "a.png")
    assert done.stderr.count("no installed font") == 1


def start_of(sound, track):
    """Where in the track its first second is, in seconds."""
    size = len(track) + RATE
    return np.fft.irfft(np.fft.rfft(track, size) * np.fft.rfft(sound[:RATE], size).conj()).argmax() / RATE


def test_a_seamless_loop_is_whole_bars_whose_end_leads_into_its_start(tmp_path):
    track, video = tmp_path / "a.wav", tmp_path / "a.mov"
    sox(SAMPLE, "-b", 16, track, "trim", 8 * SAMPLE_BAR, 14 * SAMPLE_BAR, "gain", -3)
    run("render", track, *TINY, "--fps", 10, "--view", "spectrum", "--seamless", "-o", video)
    frames, sound, whole = video_frames(video, 96, 54).astype(int), read_sound(video), read_sound(track)
    assert len(frames) == round(4 * SAMPLE_BAR * 10) and len(sound) == pytest.approx(len(frames) / 10 * RATE, abs=2)
    start = start_of(sound, whole)
    assert start / SAMPLE_BAR == pytest.approx(8, abs=0.02)  # a phrase into the drop

    run("render", track, *TINY, "--view", "spectrum", "--at", start - 0.1, "-o", tmp_path / "before.png")
    assert (
        abs(frames - np.asarray(Image.open(tmp_path / "before.png"))).mean(axis=(1, 2, 3)).argmin() == len(frames) - 1
    )
    assert np.corrcoef(sound[-500:], whole[: round(start * RATE)][-500:])[0, 1] > 0.98


def test_a_loop_starts_on_the_bar_line_nearest_to_from(clip, tmp_path):
    flags = ("--size", "32x18", "--quality", "low", "--fps", 4, "--seamless")
    run("render", clip, *flags, "--from", 2.4, "-o", tmp_path / "a.mp4")
    sound = read_sound(tmp_path / "a.mp4")
    assert start_of(sound, read_sound(clip)) == pytest.approx(13 * SAMPLE_BAR - 21.7, abs=0.02)
    assert len(sound) / RATE == pytest.approx(2 * SAMPLE_BAR, abs=0.15)  # four bars would run past the end
    assert "ends too soon" in refusal("render", clip, *flags, "--from", 6, "-o", tmp_path / "b.mp4")
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]


def test_a_drone_loops_from_its_very_start_and_leaves_no_files(tmp_path):
    track = write_wav(tmp_path / "a.wav", 0.3 * np.sin(2 * np.pi * 220.3 * np.arange(7 * RATE) / RATE))
    flags = ("--size", "32x18", "--quality", "low", "--fps", 4, "--seamless")
    run("render", track, *flags, "-o", tmp_path / "a.mov", env={"TMPDIR": str(tmp_path)})
    sound = read_sound(tmp_path / "a.mov")
    assert len(sound) == pytest.approx(6 * RATE, abs=2)
    assert abs(sound[-100:]).max() < 0.01 < sound[: RATE // 10].std()  # silence came before it
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mov", "a.wav"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--alpha", "-o", "a.mp4"), "an MP4 cannot hold --alpha"),
        (("-o", "a.gif"), ".mov or .webm"),
        (("--seamless", "--at", 1, "-o", "a.png"), "are for a video"),
        (("--size", "4:3", "-o", "a.mp4"), "16:9, 9:16"),
        (("--caption", "of", "-o", "a.mp4"), "always"),
    ],
)
def test_mistakes_of_usage(flags, message, tmp_path):
    assert message in refusal("render", "song.mp3", *flags, status=2, cwd=tmp_path)


def test_a_changed_cover_reloads_and_a_broken_one_keeps_the_song(play, clip, tmp_path):
    cover = tmp_path / "cover.png"
    Image.new("RGB", (8, 8), "red").save(cover)
    with play(clip, "--cover", cover, "--from", 1) as window:
        window.press("p", "pause at")
        cover.write_text("half saved")
        window.expect("cover.png: is not a PNG")
        Image.new("RGB", (9, 9), "blue").save(cover)
        window.expect("Reloaded")
