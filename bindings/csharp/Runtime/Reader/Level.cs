using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Warpbeat
{
    /// <summary>
    /// A Warpbeat level. Only Parse allocates, so long as you index its lists and do not use foreach on them. A level
    /// never changes, so any number of threads may read it. Times are seconds from the start of the audio.
    /// </summary>
    public sealed class Level
    {
        private const int PlainVersion = 1;
        private const int NewestVersion = 2; // a loop, or another game's level
        private const long LargestSeed = 1L << 53;
        private const double ShortestLoopSeconds = 0.1;
        private const double LeastWaypointSeconds = 1e-6;
        private const double MiddleOfField = 0.5;

        private readonly List<Cue> _cues = new List<Cue>();
        private readonly List<Region> _regions = new List<Region>();
        private readonly List<double> _routeXs = new List<double>();
        private readonly double[] _routeTimes = Array.Empty<double>();

        private Level(Place root)
        {
            if (root.Optional("format").Text() != "warpbeat.level")
                throw root.Fault("this is not a Warpbeat level");
            long version = root.Required("version").Whole(1, 1000000000);
            if (version > NewestVersion)
                throw root.Fault($"the level has version {version}, and this reader knows up to {NewestVersion}");
            // Version 1 readers ignore these keys, so a file of that version may hold anything under them.
            if (version > PlainVersion)
            {
                Game = root.Optional("game").Choice<GameKind>();
                Loops = root.Optional("loop").Flag();
            }
            ReadTrack(root.Optional("track"));
            Difficulty = root.Optional("difficulty").Text("normal");
            Seed = root.Optional("seed").Whole(0, LargestSeed, 1);

            var loader = new SpawnLoader(root, Game);
            Depth = loader.Depth;
            Lanes = loader.Lanes;
            Ship = loader.Ship;
            Prototypes = loader.Prototypes;
            Spawns = loader.Spawns;
            LoopOrder = Loops ? new LoopOrder(Spawns, Duration) : null;

            if (Game == GameKind.Ship)
                _routeTimes = Records.Read(root.Required("route"), ReadWaypoint, LeastWaypointSeconds);
            CueTimes = Records.Read(root.Optional("cues"), ReadCue);
            Records.Read(root.Optional("regions"), ReadRegion);
            Warnings = root.Optional("warnings").Items(Records.Most).Select(ReadWarning).ToArray();
            Music = new Music(root);
        }

        public GameKind Game { get; }

        /// <summary>The level goes round and round with its track: see LevelCursor.</summary>
        public bool Loops { get; }

        public string Title { get; private set; }
        public string Artist { get; private set; }
        public string TrackId { get; private set; }
        public double Duration { get; private set; }

        /// <summary>The passage that the audio file says to repeat; both are 0 if there is none.</summary>
        public double LoopStart { get; private set; }
        public double LoopEnd { get; private set; }

        public string Difficulty { get; }
        public long Seed { get; }

        /// <summary>The Y at which an object enters.</summary>
        public double Depth { get; }

        /// <summary>0 unless the game is Keys.</summary>
        public int Lanes { get; }

        /// <summary>Null unless the game is Ship.</summary>
        public Ship Ship { get; }

        public IReadOnlyDictionary<string, Prototype> Prototypes { get; }

        /// <summary>In order of Appear.</summary>
        public IReadOnlyList<Spawn> Spawns { get; }

        public IReadOnlyList<Cue> Cues => _cues;
        public IReadOnlyList<Region> Regions => _regions;

        /// <summary>What the generator wants the designer to know.</summary>
        public IReadOnlyList<string> Warnings { get; }

        public Music Music { get; }

        internal double[] CueTimes { get; }
        internal LoopOrder LoopOrder { get; }

        /// <exception cref="FormatException">It is not a sound level. The message says where and why.</exception>
        public static Level Parse(string json)
        {
            if (json == null)
                throw new ArgumentNullException(nameof(json));
            return new Level(new Place(JsonParser.Parse(json)));
        }

        /// <summary>The same for the bytes of a file.</summary>
        public static Level Parse(byte[] utf8)
        {
            try
            {
                return Parse(new UTF8Encoding(false, throwOnInvalidBytes: true).GetString(utf8));
            }
            catch (DecoderFallbackException error)
            {
                throw new FormatException("the level is not UTF-8 text", error);
            }
        }

        /// <summary>The X of a ship that flies the proven route, in any lap. It is the middle in another game.</summary>
        public double RouteAt(double clock)
        {
            if (_routeTimes.Length == 0)
                return MiddleOfField;
            double time = Loops ? clock - Duration * Math.Floor(clock / Duration) : clock;
            int next = Numbers.CountBelow(_routeTimes, time);
            if (next == 0 || next == _routeTimes.Length)
                return _routeXs[Math.Max(next - 1, 0)];
            double share = (time - _routeTimes[next - 1]) / (_routeTimes[next] - _routeTimes[next - 1]);
            return Numbers.Mix(_routeXs[next - 1], _routeXs[next], Numbers.Smoothstep(share));
        }

        private static string ReadWarning(Place warning)
        {
            warning.Optional("time").Number(0, Place.Latest);
            return warning.Required("message").Text();
        }

        private void ReadTrack(Place track)
        {
            TrackId = track.Optional("id").Text();
            Title = track.Optional("title").Text();
            Artist = track.Optional("artist").Text();
            Duration = track.Required("duration").Number(0, Place.Latest);
            if (Loops && Duration < ShortestLoopSeconds)
                throw track.Fault("is too short to loop");
            Place loop = track.Optional("loop_points");
            if (!loop.IsGiven)
                return;
            LoopStart = loop.Required("start").Number(0, Place.Latest);
            LoopEnd = loop.Required("end").Number(LoopStart, Place.Latest);
        }

        private double ReadWaypoint(Place waypoint)
        {
            double time = waypoint.Item(0).Time();
            _routeXs.Add(waypoint.Item(1).Coordinate());
            return time;
        }

        private double ReadCue(Place cue)
        {
            _cues.Add(new Cue
            {
                Name = cue.Required("name").Text(),
                Duration = cue.Optional("duration").Number(0, Place.Latest),
                Properties = cue.Optional("properties").Members(),
                Time = cue.Required("time").Time(),
            });
            return _cues.Last().Time;
        }

        private double ReadRegion(Place region)
        {
            _regions.Add(new Region
            {
                Name = region.Required("name").Text(),
                End = region.Required("end").Time(),
                Start = region.Required("start").Time(),
            });
            return _regions.Last().Start;
        }
    }
}
