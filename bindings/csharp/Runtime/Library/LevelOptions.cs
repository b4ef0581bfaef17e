using System.Collections.Generic;

namespace Warpbeat
{
    /// <summary>The warpbeat program's flags of the same names. Those that are set override the recipe.</summary>
    public sealed class LevelOptions
    {
        /// <summary>A built-in recipe's name, the name of one of Files, or a recipe's JSON. Null is "hyperspace".</summary>
        public string Recipe { get; set; }

        /// <summary>What the recipe extends, and its MIDI file, by the names that it gives them.</summary>
        public Dictionary<string, byte[]> Files { get; } = new Dictionary<string, byte[]>();

        /// <summary>"easy", "normal", "hard" or "expert".</summary>
        public string Difficulty { get; set; }

        public uint? Seed { get; set; }
        public double? Bpm { get; set; }

        /// <summary>The seconds at which bar 1 starts.</summary>
        public double? Offset { get; set; }

        /// <summary>The beats in a bar.</summary>
        public int? Meter { get; set; }

        /// <summary>The track repeats. Analyze must be told.</summary>
        public bool Loop { get; set; }
    }
}
