"""What the fuzzers have found, and the same kinds of damage done on purpose."""

import random

from tests.support import ROOT, result, run

SHORT = ROOT / "tests/generator/short.analysis.json"
COMMANDS = {
    "midi": ("generate", SHORT, "--midi"),
    "recipe": ("generate", SHORT, "--recipe"),
    "analysis": ("generate",),
    "level": ("check",),
    "replay": ("replay", ROOT / "tests/rules/keys.level.json"),
    "sniff": ("analyze",),
    "playable": ("analyze",),
    "tags": ("analyze",),
    "flac": ("analyze",),
    "look": ("looks",),
}


def test_findings_and_damaged_files_get_a_result_or_a_message(tmp_path):
    cases = [(path.name.split("-")[0], path) for path in (ROOT / "tests/fuzz/found").glob("*-*")]
    noise = random.Random(1)
    for kind, source in (("midi", "samples/slipstream.mid"), ("sniff", "samples/slipstream.ogg")):
        for number in range(6):
            damaged = bytearray((ROOT / source).read_bytes()[: noise.randrange(20, 12000)])
            for _ in range(number * 4):
                damaged[noise.randrange(len(damaged))] = noise.randrange(256)
            cases.append((kind, tmp_path / f"{kind}{number}"))
            cases[-1][1].write_bytes(damaged)
    for kind, path in cases:
        done = run(*COMMANDS[kind], path, status=(0, 1))
        assert done.stdout if done.returncode == 0 else path.name in done.stderr
        assert "no fair level" not in done.stderr


def test_the_recipe_seeds_are_read_to_their_end():
    seeds = list((ROOT / "tests/fuzz/found").glob("recipe-seed-*"))
    assert seeds
    for path in seeds:
        level = result(*COMMANDS["recipe"], path)
        assert level["cues" if level.get("game") == "events" else "spawns"]


def test_the_level_seeds_are_read_to_their_end():
    seeds = (ROOT / "tests/fuzz/found").glob("level-seed-*")
    assert {result("check", path, "--json")["game"] for path in seeds} == {"keys", "events"}
