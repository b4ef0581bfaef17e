"""Running the programs that the benchmarks time."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def output(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout
