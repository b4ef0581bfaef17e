"""Running the programs, and making sounds to give them."""

import contextlib
import functools
import json
import os
import re
import struct
import subprocess
import time
import wave
from pathlib import Path

import jsonschema
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("WARPBEAT_BUILD", "build")
PROGRAM = BUILD / "warpbeat"
SAMPLE = ROOT / "samples/slipstream.ogg"
SECTOID = Path("/usr/share/games/fretsonfire/data/songs/sectoid")
DIFFICULTIES = ("easy", "normal", "hard", "expert")
RATE = 44100
SAMPLE_BAR = 4 * 0.454545

# A sanitizer's finding must not pass for one of the program's own exit statuses.
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"
# No test may reach a developer's own database or bucket.
for name in list(os.environ):
    if name.startswith(("AWS_", "PG")) or name in ("WARPBEAT_TOKEN", "WARPBEAT_DATABASE", "WARPBEAT_BLOBS"):
        del os.environ[name]
os.environ["AWS_CONFIG_FILE"] = os.environ["AWS_SHARED_CREDENTIALS_FILE"] = os.devnull
# Graphics drivers unload before the leak checker can name their allocations.
VIEWER_ENVIRONMENT = {"ASAN_OPTIONS": "exitcode=99:detect_leaks=0"}


def run(*words, status=0, env=None, cwd=None):
    viewer = VIEWER_ENVIRONMENT if words and words[0] in ("play", "render") else {}
    if words and words[0] == "play":  # it must not read the developer's own settings, or fill their cache
        viewer = {**viewer, "XDG_CONFIG_HOME": os.devnull, "XDG_CACHE_HOME": os.devnull}
    environment = {**os.environ, **viewer, **(env or {})}
    done = subprocess.run(
        [PROGRAM, *map(str, words)], capture_output=True, text=True, env=environment, cwd=cwd, timeout=300
    )
    assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
    return done


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def result(*words, **options):
    return json.loads(run(*words, **options).stdout)


def refusal(*words, status=1, **options):
    done = run(*words, status=status, **options)
    assert not done.stdout or words[0] in ("check", "verify", "replay")
    return done.stderr


def tool(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, **options).stdout


def make(*words):
    """Under the sanitizers, their flags come down from the make that runs the tests."""
    return tool("make", f"BUILD={BUILD.relative_to(ROOT) if BUILD.is_relative_to(ROOT) else BUILD}", *words, cwd=ROOT)


def compile_against(prefix, compiler, sources, program, *packages, static=False):
    """With `static`, our own libraries are linked statically."""
    environment = {**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    flags = tool("pkg-config", "--cflags", "--libs", *(["--static"] * static), *packages, env=environment).decode()
    flags = re.sub(r"-l(warpbeat\S*)", r"-l:lib\1.a", flags) if static else flags
    flags += f" -Wall -Wextra -Werror -Wl,-rpath,{prefix}/lib {os.environ.get('LDFLAGS', '')}"
    tool(compiler, *sources, "-o", program, *flags.split())
    return program


def fast_sound_card(path):
    """The environment in which SDL plays into a file, at twenty times the speed."""
    return {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(path), "SDL_DISKAUDIODELAY": "1"}


@contextlib.contextmanager
def pulseaudio(folder):
    """The address of a PulseAudio server that plays into nothing."""
    socket = folder / "pulse"
    socket.unlink(missing_ok=True)
    modules = ["module-null-sink norewinds=1", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"]
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules)]
    own_folders = {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder / "run")}
    with subprocess.Popen(command, env={**os.environ, **own_folders}) as server:
        try:
            wait_until(socket.exists)
            yield f"unix:{socket}"
        finally:
            server.terminate()


def sox(*words):
    return tool("sox", "-R", "-V1", *words)


def ffmpeg(*words):
    return tool("ffmpeg", "-nostdin", "-v", "error", "-y", *words)


@functools.cache
def long_sample(times):
    """The sample so many times over, as an Ogg that needs no encoding."""
    return sox(SAMPLE, "-t", "ogg", "-C", 0, "-", "repeat", times - 1)


def save(path, value):
    path.write_text(json.dumps(value))
    return path


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@functools.cache
def schema(name):
    return json.loads((ROOT / "schemas" / name).read_text())


def validate(value, name):
    jsonschema.Draft202012Validator(schema(f"{name}.schema.json")).validate(value)
    return value


def times(items):
    return np.array([item["time"] for item in items])


def distances(found, wanted):
    """From each of `found` to the nearest of `wanted`."""
    return abs(np.asarray(found)[:, None] - np.asarray(wanted)).min(axis=1)


def read_sound(path):
    return np.frombuffer(ffmpeg("-i", path, "-f", "f32le", "-ac", 1, "-ar", RATE, "-"), "<f4")


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


def write_floats(path, samples, rate=RATE):
    """A WAV of floats, with a column of `samples` for each channel. Nothing is clipped."""
    frames = np.asarray(samples, "<f4").reshape(len(samples), -1)
    channels = frames.shape[1]
    head = struct.pack("<4s4sIHHIIHH", b"WAVE", b"fmt ", 16, 3, channels, rate, 4 * channels * rate, 4 * channels, 32)
    body = head + struct.pack("<4sI", b"data", frames.nbytes) + frames.tobytes()
    path.write_bytes(struct.pack("<4sI", b"RIFF", len(body)) + body)
    return path


def with_gain(samples, low, high, decibels):
    """Changes the frequencies from `low` up to `high`, and no others."""
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    gains = np.where((hertz >= low) & (hertz < high), 10 ** (decibels / 20), 1)
    return np.fft.irfft(np.fft.rfft(samples) * gains, len(samples))


def crowding(passage):
    """The names of the bands that crowd an analysis, or one of its sections."""
    return [each["name"] for each in passage["balance"] if each["crowds"]]


def band(beats, places, seconds, seed=0):
    """A drummer and a keyboard, who changes chord on each bar. `places` are 0 on the downbeats."""
    random = np.random.default_rng(seed)
    sound, t = np.zeros(int((seconds + 4) * RATE)), np.arange(RATE // 2) / RATE
    kick = np.sin(2 * np.pi * np.cumsum(50 + 130 * np.exp(-40 * t)) / RATE) * np.exp(-14 * t)
    snare = (0.4 * random.normal(size=len(t)) + 0.4 * np.sin(2 * np.pi * 190 * t)) * np.exp(-25 * t)
    hat = 0.05 * np.diff(random.normal(size=len(t) + 2), 2) * np.exp(-80 * t)
    meter, root = max(places) + 1, 110

    def add(start, part):
        sound[round(start * RATE) :][: len(part)] += part

    for start, gap, place in zip(beats, np.diff(beats, append=2 * beats[-1] - beats[-2]), places, strict=True):
        if place == 0:
            root = 110 * 2 ** (random.choice([n for n in (0, 3, 5, 8, 10) if 110 * 2 ** (n / 12) != root]) / 12)
            long = np.arange(int(gap * meter * RATE)) / RATE
            chord = sum(np.sin(2 * np.pi * root * ratio * long) for ratio in (0.5, 1, 2, 2.38, 3, 4))
            add(start, 0.12 * chord * np.exp(-1.2 * long) * np.minimum((long[-1] - long) * 30, 1))
        add(start, kick * (1 if place == 0 else 0.7) if place == 0 or (place == 2 and meter == 4) else snare)
        add(start, hat)
        add(start + gap / 2, hat)
    return 0.45 * sound[: int(seconds * RATE)]
