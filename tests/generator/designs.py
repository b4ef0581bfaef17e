"""Editing a recipe from the command line, and comparing its levels."""

import itertools
import json

from tests.support import SAMPLE_BAR, result, run, save

NUMBERS = itertools.count()


class Design:
    """A recipe for a track, at one difficulty. Editing gives a new one."""

    def __init__(self, track, folder, recipe, difficulty):
        self.track, self.folder, self.recipe, self.difficulty = track, folder, recipe, difficulty
        self.path = save(folder / f"design{next(NUMBERS)}.json", recipe)
        self.said = ""

    def changed(self, **keys):
        return Design(self.track, self.folder, {**self.recipe, **keys}, self.difficulty)

    def words(self, *words):
        return "edit", self.track, *words, "--recipe", self.path, "--difficulty", self.difficulty

    def edit(self, *words):
        done = run(*self.words(*words))
        edited = Design(self.track, self.folder, json.loads(done.stdout), self.difficulty)
        edited.said = done.stderr
        return edited

    def remixed(self, track):
        done = run("remix", self.track, track, "--recipe", self.path)
        moved = Design(track, self.folder, json.loads(done.stdout), self.difficulty)
        moved.said = done.stderr
        return moved

    def level(self, difficulty=None):
        return result("generate", self.track, "--recipe", self.path, "--difficulty", difficulty or self.difficulty)


def spawns(level, start=-1, end=1e9):
    """Without the mark that a lock adds."""
    chosen = (s for s in level["spawns"] if start <= s["time"] < end)
    return {s["id"]: {key: value for key, value in s.items() if key != "placed"} for s in chosen}


def outside(level, start, end):
    return spawns(level, -1, start) | spawns(level, end)


def passage(draw):
    """Whole bars, or any seconds at all."""
    if draw.random() < 0.5:
        bar = draw.randrange(4, 46)
        return round(bar * SAMPLE_BAR, 3), round((bar + draw.choice((1, 2, 4, 8))) * SAMPLE_BAR, 3)
    start = round(draw.uniform(8, 80), 3)
    return start, round(start + draw.uniform(3, 16), 3)


def span(start, end):
    return "--from", start, "--to", end
