// The plain parts of a level. docs/formats.md defines them. Times are seconds from the start of the audio.
using System.Collections.Generic;

namespace Warpbeat
{
    /// <summary>Only the ship game has a ship and a route. A level of events has cues and no spawns.</summary>
    public enum GameKind { Ship, Keys, Events }

    public enum Role { Pickup, Hazard, Enemy, Decor }

    public enum Envelope { Low, Mid, High, Intensity }

    public enum Drum { Kick, Snare, Hat }

    /// <summary>X runs from 0 to 1 across the field. The ship flies along Y = 0, and objects enter at the depth.</summary>
    public struct FieldPoint
    {
        public FieldPoint(double x, double y)
        {
            X = x;
            Y = y;
        }

        public double X { get; }
        public double Y { get; }
    }

    /// <summary>Beat is 1 on a downbeat, and its fraction is the phase of the beat.</summary>
    public struct BarBeat
    {
        public BarBeat(int bar, double beat)
        {
            Bar = bar;
            Beat = beat;
        }

        public int Bar { get; }
        public double Beat { get; }
    }

    public sealed class Ship
    {
        public double Radius { get; internal set; }
        public double MaxSpeed { get; internal set; }
        public double Acceleration { get; internal set; }
    }

    /// <summary>A kind of object. A note's is "tap" or "hold".</summary>
    public sealed class Prototype
    {
        public string Name { get; internal set; }
        public Role Role { get; internal set; }
        public double Radius { get; internal set; }

        /// <summary>For collecting or destroying it.</summary>
        public int Score { get; internal set; }

        /// <summary>The hits that destroy an enemy.</summary>
        public int Health { get; internal set; }

        /// <summary>The designer's. A value is a double, a string, a bool, a List, a Dictionary or null.</summary>
        public IReadOnlyDictionary<string, object> Properties { get; internal set; }
    }

    /// <summary>A named moment, for the game to use as it likes.</summary>
    public sealed class Cue
    {
        public string Name { get; internal set; }
        public double Time { get; internal set; }
        public double Duration { get; internal set; }
        public IReadOnlyDictionary<string, object> Properties { get; internal set; }
    }

    public sealed class Section
    {
        public double Start { get; internal set; }
        public double End { get; internal set; }
        public string Label { get; internal set; }
        public double Intensity { get; internal set; }

        /// <summary>Such as "intro" or "drop"; null where none is clear.</summary>
        public string Role { get; internal set; }
    }

    public sealed class Region
    {
        public string Name { get; internal set; }
        public double Start { get; internal set; }
        public double End { get; internal set; }
    }
}
