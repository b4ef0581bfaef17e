using System;
using System.Collections.Generic;
using System.Linq;

namespace Warpbeat
{
    /// <summary>The order in which a loop's spawns appear as it goes round. One that enters before the seam is last.</summary>
    internal sealed class LoopOrder
    {
        private const int MostLapsInFlight = 1000; // bounds a cursor's work, whatever the level holds

        public LoopOrder(IReadOnlyList<Spawn> spawns, double duration)
        {
            Spawns = spawns.OrderBy(spawn => spawn.Appear - Math.Floor(spawn.Appear / duration) * duration).ToArray();
            LapsEarly = Spawns.Select(spawn => -Math.Floor(spawn.Appear / duration)).ToArray();
            double longest = spawns.Select(spawn => spawn.Leave - spawn.Appear).DefaultIfEmpty().Max();
            LapsInFlight = (int)Numbers.Clamp(Math.Ceiling(longest / duration), 0, MostLapsInFlight);
        }

        public Spawn[] Spawns { get; }

        /// <summary>How many laps before its own each of those appears.</summary>
        public double[] LapsEarly { get; }

        /// <summary>No spawn lasts longer than this many.</summary>
        public int LapsInFlight { get; }
    }
}
