using System.Collections.Generic;

namespace Warpbeat
{
    /// <summary>An object of the level: it is created at Appear, crosses the ship's line at Time, and goes at Leave.</summary>
    public sealed class Spawn
    {
        public string Id { get; internal set; }

        /// <summary>In the level's Spawns.</summary>
        public int Index { get; internal set; }

        public double Appear { get; internal set; }
        public double Time { get; internal set; }
        public double Leave { get; internal set; }

        /// <summary>Where it crosses the ship's line.</summary>
        public double X { get; internal set; }

        /// <summary>Of the sound that it stands for, or 0. A hold's key stays down this long.</summary>
        public double Duration { get; internal set; }

        /// <summary>In the keys game, from 0 at the left.</summary>
        public int Lane { get; internal set; }

        public Prototype Prototype { get; internal set; }

        /// <summary>If not, it never reaches the line, and Time is its accent.</summary>
        public bool Crosses { get; internal set; }

        /// <summary>The enemy that fires it, or null.</summary>
        public Spawn Parent { get; internal set; }

        /// <summary>Its own, which stand over its prototype's.</summary>
        public IReadOnlyDictionary<string, object> Properties { get; internal set; }

        /// <summary>The rule of the recipe that made it.</summary>
        public string Rule { get; internal set; }

        /// <summary>The kind of sound that it stands for, such as "kick".</summary>
        public string Source { get; internal set; }

        /// <summary>Of that sound, from 0 to 1.</summary>
        public double Strength { get; internal set; }

        internal FlightPath Path { get; set; }
        internal FieldPoint From { get; set; }
        internal bool Mirror { get; set; }

        /// <summary>Where it is at a time from Appear to Leave.</summary>
        public FieldPoint PositionAt(double time)
        {
            double share = (time - Appear) / (Time - Appear);
            if (Path == null)
                return Numbers.Between(From, new FieldPoint(X, 0), share);
            FieldPoint point = Path.PointAt(share * Path.Anchor);
            return new FieldPoint(X + (Mirror ? -point.X : point.X), point.Y);
        }
    }
}
