"""Where the freely licensed training material comes from, and reading its audio."""

import functools
import subprocess
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .native import RATE, Floats

MIDI_ARCHIVES = ("free-midi.tar.xz", "groove-midi.tar.xz", "pop909.tar.xz")
SOUND_PACKAGES = ("hydrogen-drumkits", "sonic-pi-samples", "asterisk-core-sounds-en-wav")
# Games whose music is recorded, and has no labels.
MUSIC_PACKAGES = (
    "a7xpg-data",
    "amoebax-data",
    "ardentryst",
    "btanks-data",
    "colobot-common-sounds",
    "davegnukem-data",
    "drascula-music",
    "extremetuxracer-data",
    "fillets-ng-data",
    "frozen-bubble-data",
    "gunroar-data",
    "hedgewars-data",
    "hex-a-hop-data",
    "hyperrogue-music",
    "lincity-ng-data",
    "marsshooter-data",
    "miceamaze",
    "mu-cade-data",
    "naev-data",
    "neverball-common",
    "openclonk-data",
    "planetblupi-music-ogg",
    "plee-the-bear-data",
    "singularity-music",
    "starfighter-data",
    "supertux-data",
    "supertuxkart-data",
    "titanion-data",
    "torus-trooper-data",
    "trackballs-data",
    "warmux-data",
    "wesnoth-1.16-music",
    "widelands-data",
    "wizznic-data",
    "xmoto-data",
)
# Games whose music is tracker modules, which hold their own grids.
MODULE_PACKAGES = (
    "ballz-data",
    "black-box",
    "bomberclone-data",
    "bugsquish",
    "ceferino-data",
    "criticalmass-data",
    "cuyo-data",
    "dodgindiamond2",
    "fb-music-high",
    "flobopuyo",
    "gemdropx",
    "gltron",
    "heroes-sound-tracks",
    "monsterz-data",
    "pathogen",
    "penguin-command",
    "rafkill-data",
    "ri-li-data",
    "solarwolf",
    "tomatoes-data",
    "tuxmath-data",
    "vodovod",
    "vor",
)
MODULE_SUFFIXES = (".mod", ".xm", ".it", ".s3m")
# Games whose music is MIDI files.
MIDI_PACKAGES = ("freedink-data", "openttd-openmsx", "planetblupi-music-midi", "simutrans-data")
PACKAGES = SOUND_PACKAGES + MODULE_PACKAGES + MIDI_PACKAGES + MUSIC_PACKAGES
SOUNDFONTS = (
    "/usr/share/sounds/sf2/FluidR3_GM.sf2",
    "/usr/share/sounds/sf3/MuseScore_General_Lite.sf3",
    "/usr/share/sounds/sf2/TimGM6mb.sf2",
)


def is_held_out(path: Path) -> bool:
    """Whether a piece is kept from training, to choose and to measure on. Modules are few and the most like what
    is measured elsewhere, so half of them are."""
    one_in = 2 if path.suffix in MODULE_SUFFIXES else 5
    return zlib.crc32(path.name.encode()) % one_in == 0


@functools.cache
def _listing(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern))


@dataclass(frozen=True)
class Material:
    """A work folder with the unpacked MIDI archives and Debian packages."""

    folder: Path

    def midi(self, pattern: str) -> list[Path]:
        return _listing(self.folder / "midi", pattern)

    def packaged(self, package: str, pattern: str) -> list[Path]:
        return _listing(self.folder / "packages" / package, f"**/{pattern}")

    def fetch(self, archives: Path) -> None:
        """Unpacks whatever is missing. The packages are downloaded, not installed."""
        if not (self.folder / "midi").exists():
            for name in MIDI_ARCHIVES:
                with tarfile.open(archives / name) as archive:
                    archive.extractall(self.folder / "midi", filter="data")
        for package in PACKAGES:
            target = self.folder / "packages" / package
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                subprocess.run(["apt-get", "download", package], cwd=self.folder, check=True)
                (deb,) = self.folder.glob(f"{package}_*.deb")
                subprocess.run(["dpkg-deb", "-x", deb, target], check=True)
                deb.unlink()


def read_audio(path: Path, speed: float = 1.0, seconds: float = 240) -> Floats:
    """Mono samples, played faster or slower like a tape. Empty if the file cannot be read."""
    rate = str(round(RATE / speed))
    command = ["sox", "-V0", "-D", str(path), "-t", "f32", "-c", "1", "-", "trim", "0", str(seconds)]
    done = subprocess.run([*command, "gain", "-3", "rate", "-m", rate], capture_output=True, check=False)
    return np.frombuffer(done.stdout, np.float32)
