"""`make train` from end to end, at a small size. The material is made here, so nothing is downloaded."""

import shutil
import tarfile

import numpy as np
import pytest

from analyzer.training.material import PACKAGES
from tests.support import ROOT, SAMPLE, SAMPLE_BAR, make, sox, tool

BUILT_IN = ROOT / "analyzer/model/weights.bin"
MIDI = ROOT / "samples/slipstream.mid"


def write_archives(folder):
    """The sample stands in for a game tune, a drummer and a pop song."""
    beats = np.arange(200)
    columns = "beat_type,duration,time_signature,bpm,midi_filename,style"
    texts = {
        "groove_midi/info.csv": f"{columns}\nbeat,90,4-4,132,a.mid,rock\n",
        "pop909/001/beat_midi.txt": "".join(f"{beat * SAMPLE_BAR / 4} 0 {int(beat % 4 == 0)}\n" for beat in beats),
    }
    for archive, tune in (("free-midi", "free_midi/a"), ("groove-midi", "groove_midi/a"), ("pop909", "pop909/001/001")):
        path = folder / f"{tune}.mid"
        path.parent.mkdir(parents=True)
        shutil.copy(MIDI, path)
        top = tune.split("/")[0]
        for name in (name for name in texts if name.startswith(top)):
            (folder / name).write_text(texts[name])
        with tarfile.open(folder / f"{archive}.tar.xz", "w:xz") as packed:
            packed.add(folder / top, top)


def write_packages(folder):
    """A package whose folder is there is not fetched."""
    for package in PACKAGES:
        (folder / package).mkdir(parents=True)
    shutil.copy(SAMPLE, folder / "supertux-data/tune.ogg")
    tool("espeak-ng", "-w", folder / "asterisk-core-sounds-en-wav/words.wav", "Please hold the line, and we will see.")
    for name in (
        "kick",
        "stick",
        "snare",
        "clap",
        "hat_pedal",
        "hat_open",
        "hat_closed",
        "tom",
        "crash",
        "ride",
        "bongo",
    ):
        sox("-n", folder / f"sonic-pi-samples/{name}.flac", "synth", 0.2, "noise", "fade", 0, 0.2, 0.2, "gain", -6)


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    write_archives(folder)
    write_packages(folder / "work/packages")

    def run(*flags):
        outputs = f"--weights {folder}/weights.bin --parity {folder}/parity.txt"
        words = f"--work {folder}/work --size 0.004 {outputs} {' '.join(map(str, flags))}"
        log = make("train", f"MIDI={folder}", f"TRAIN_FLAGS={words}").decode()
        return log, np.fromfile(folder / "weights.bin", "<f4")

    run.work = folder / "work"
    return run


def test_training_runs_from_nothing_and_resumes(train):
    log, weights = train()
    assert [f"round {number}:" in log for number in (1, 2, 3)] == [True] * 3
    assert weights.nbytes == BUILT_IN.stat().st_size
    assert np.isfinite(weights).all()
    assert (train.work / "round2.bin").read_bytes() != weights.tobytes()

    log, again = train()
    assert "round 1:" not in log
    assert again.tobytes() == weights.tobytes()


def test_training_goes_on_from_given_weights_and_labels_real_music(train):
    (train.work / "round3.bin").unlink(missing_ok=True)
    log, weights = train("--start", BUILT_IN)
    assert "round 3: 1 recordings" in log
    first_layer = slice(16, 400)
    assert 0.9 < np.corrcoef(weights[first_layer], np.fromfile(BUILT_IN, "<f4")[first_layer])[0, 1] < 1
