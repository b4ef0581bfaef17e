"""Analyses that are written by hand, with no audio behind them."""


def any_analysis(pick):
    duration, period, meter = pick.uniform(3, 25), pick.choice([0, 0.25, 0.5, 1.1]), pick.randint(2, 7)
    count = int(duration / period) if period else 0

    def moments():
        return sorted(round(pick.uniform(0, duration), 3) for _ in range(int(duration * pick.choice([0, 1, 6, 25]))))

    return {
        "format": "warpbeat.analysis",
        "version": 1,
        "track": {"id": "any", "title": "Any", "duration": duration},
        "tempo": {"bpm": 60 / period if period else 0, "meter": meter},
        "beats": [
            {"time": (i + pick.uniform(0, 0.1)) * period, "bar": i // meter + 1, "beat": i % meter + 1}
            for i in range(count)
        ],
        "onsets": [
            {"time": t, "strength": pick.random(), "band": "low", "drums": pick.sample(["kick", "snare"], 1)}
            for t in moments()
        ],
        "peaks": [
            {"time": t, "duration": 0.2, "frequency": pick.uniform(40, 9000), "strength": pick.random()}
            for t in moments()
        ],
        "sections": [
            {"start": i * duration / 3, "end": (i + 1) * duration / 3, "label": "ABA"[i], "intensity": pick.random()}
            for i in range(3)
        ],
    }


def scored(bars, drums=None, tune=None, bpm=120):
    """Bars of four beats. `drums` maps beats of each bar to a drum; `tune` lists (beat, beats long, pitch)."""
    beat = 60 / bpm
    duration = (4 * bars + 1) * beat
    hits = {4 * bar + at: [drum] for bar in range(bars) for at, drum in (drums or {}).items()}
    starts = {at: [] for at, _, _ in tune or []} | hits
    return {
        "format": "warpbeat.analysis",
        "version": 1,
        "track": {"id": "scored", "title": "Scored", "duration": duration},
        "tempo": {"bpm": bpm, "meter": 4},
        "beats": [{"time": i * beat, "bar": i // 4 + 1, "beat": i % 4 + 1} for i in range(4 * bars)],
        "onsets": [{"time": at * beat, "strength": 0.8, "band": "mid", "drums": starts[at]} for at in sorted(starts)],
        "peaks": [],
        "melody": [
            {"time": at * beat, "duration": length * beat, "pitch": pitch, "strength": 0.8}
            for at, length, pitch in tune or []
        ],
        "sections": [{"start": 0, "end": duration, "label": "A", "intensity": 0.6}],
        "intensity": {"rate": 4, "values": [0.6] * int(4 * duration + 1)},
    }
