"""Running the programs that the benchmarks time."""

import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def output(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout


def seconds(*words: object) -> float:
    began = time.perf_counter()
    output(*words)
    return time.perf_counter() - began
