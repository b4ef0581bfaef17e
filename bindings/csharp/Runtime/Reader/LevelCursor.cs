using System;

namespace Warpbeat
{
    /// <summary>A spawn or a cue that has fallen due. The other is null.</summary>
    public struct Due
    {
        internal Due(Spawn spawn, Cue cue, double lapStart)
        {
            Spawn = spawn;
            Cue = cue;
            LapStart = lapStart;
        }

        public Spawn Spawn { get; }
        public Cue Cue { get; }

        /// <summary>Take this off the clock for the spawn's own times. It is 0 unless the level loops.</summary>
        public double LapStart { get; }
    }

    /// <summary>
    /// Hands out each spawn and cue once, as it falls due. In a level that loops, let your clock run on past the
    /// duration, and it hands out each once in every lap. Playback does this, and keeps the objects for you.
    /// </summary>
    public sealed class LevelCursor
    {
        private const double FarthestLap = 1e12; // beyond this a count of laps would lose its last digits

        private readonly Level _level;
        private double _since;
        private double _firstLap;

        // In a loop these run on from lap to lap, from the earliest in which a spawn could still be in flight.
        private long _spawnsPassed;
        private long _cuesPassed;

        public LevelCursor(Level level, double time = 0)
        {
            _level = level ?? throw new ArgumentNullException(nameof(level));
            Seek(time);
        }

        /// <summary>Clear your objects too. Those that are in flight at that time are then due at once.</summary>
        public void Seek(double time)
        {
            _since = time;
            _firstLap = _level.Loops ? Numbers.Clamp(Math.Floor(time / _level.Duration), -FarthestLap, FarthestLap) : 0;
            _spawnsPassed = 0;
            _cuesPassed = Numbers.CountBelow(_level.CueTimes, time - _firstLap * _level.Duration);
        }

        /// <summary>
        /// Call it every frame with the audio's time until it returns false. A long frame loses nothing, and a clock
        /// that steps back repeats nothing.
        /// </summary>
        public bool Next(double clock, out Due due)
        {
            Due spawn = NextSpawn();
            Due cue = CueNumber(_cuesPassed);
            double spawnTime = spawn.Spawn != null ? spawn.LapStart + spawn.Spawn.Appear : double.PositiveInfinity;
            double cueTime = cue.Cue != null ? cue.LapStart + cue.Cue.Time : double.PositiveInfinity;
            if (spawn.Spawn != null && spawnTime <= clock && spawnTime <= cueTime)
            {
                due = spawn;
                _spawnsPassed++;
                return true;
            }
            if (cue.Cue != null && cueTime <= clock)
            {
                due = cue;
                _cuesPassed++;
                return true;
            }
            due = default(Due);
            return false;
        }

        private Due SpawnNumber(long number)
        {
            int count = _level.Spawns.Count;
            if (!_level.Loops || count == 0)
                return new Due(number < count ? _level.Spawns[(int)number] : null, null, 0);
            LoopOrder order = _level.LoopOrder;
            double lap = _firstLap - order.LapsInFlight + number / count + order.LapsEarly[number % count];
            return new Due(order.Spawns[number % count], null, lap * _level.Duration);
        }

        private Due CueNumber(long number)
        {
            int count = _level.Cues.Count;
            if (!_level.Loops || count == 0)
                return new Due(null, number < count ? _level.Cues[(int)number] : null, 0);
            return new Due(null, _level.Cues[(int)(number % count)], (_firstLap + number / count) * _level.Duration);
        }

        // Passes over those that had left before the seek. None has that appears after the first lap.
        private Due NextSpawn()
        {
            long mostSkipped = _level.Spawns.Count * (_level.Loops ? _level.LoopOrder.LapsInFlight + 1L : 1L);
            Due next = SpawnNumber(_spawnsPassed);
            while (next.Spawn != null && _spawnsPassed < mostSkipped && next.LapStart + next.Spawn.Leave < _since)
            {
                _spawnsPassed++;
                next = SpawnNumber(_spawnsPassed);
            }
            return next;
        }
    }
}
