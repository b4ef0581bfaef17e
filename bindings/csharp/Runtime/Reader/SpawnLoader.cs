using System;
using System.Collections.Generic;

namespace Warpbeat
{
    /// <summary>Reads what moves in a level: the spawns, with the ship, prototypes and paths, or with the lanes.</summary>
    internal sealed class SpawnLoader
    {
        private const int MostSpawns = 200000;
        private const int UsualScore = 100;
        private const double SmallestRadius = 1e-3;
        private const double SlowestShip = 0.01;
        private const double ShortestFlightSeconds = 5e-4;
        private const double NearestStart = 1e-3;

        // An object leaves once its edge is this far past the ship's line, and a note this long after its end.
        private const double BehindTheShip = 0.5;
        private const double NoteStaysSeconds = 0.2;

        private readonly Dictionary<string, Spawn> _spawnsById = new Dictionary<string, Spawn>();
        private Dictionary<string, FlightPath> _paths;

        public SpawnLoader(Place root, GameKind game)
        {
            if (game == GameKind.Ship)
                ReadShipGame(root);
            else if (game == GameKind.Keys)
                ReadKeysGame(root);
            else if (root.Optional("spawns").Items(MostSpawns).Length > 0)
                throw root.Optional("spawns").Fault("must be empty, since a level of events has only cues");
        }

        public double Depth { get; private set; } = 1;
        public int Lanes { get; private set; }
        public Ship Ship { get; private set; }
        public Dictionary<string, Prototype> Prototypes { get; private set; } = new Dictionary<string, Prototype>();
        public List<Spawn> Spawns { get; } = new List<Spawn>();

        private static Ship ReadShip(Place place)
        {
            var ship = new Ship
            {
                Radius = place.Optional("radius").Number(SmallestRadius, 0.5),
                MaxSpeed = place.Optional("max_speed").Number(SlowestShip, 100),
                Acceleration = place.Optional("acceleration").Number(SlowestShip, 1e4),
            };
            if (ship.Radius == 0 || ship.MaxSpeed == 0 || ship.Acceleration == 0)
                throw place.Fault("must give the radius, max_speed and acceleration");
            return ship;
        }

        private static Prototype ReadPrototype(Place place)
        {
            Role role = place.Required("role").Choice<Role>();
            int usualScore = role == Role.Pickup || role == Role.Enemy ? UsualScore : 0;
            return new Prototype
            {
                Name = place.Key,
                Role = role,
                Radius = place.Required("radius").Number(SmallestRadius, 2),
                Score = (int)place.Optional("score").Whole(0, 1000000, usualScore),
                Health = (int)place.Optional("health").Whole(1, 10000, 1),
                Properties = place.Optional("properties").Members(),
            };
        }

        private static double NaturalLeave(Spawn spawn)
        {
            double shareAfter = spawn.Path != null
                ? spawn.Path.Seconds / spawn.Path.Anchor - 1
                : (BehindTheShip + spawn.Prototype.Radius) / spawn.From.Y;
            return Math.Min(spawn.Time + shareAfter * (spawn.Time - spawn.Appear), Place.Latest);
        }

        private void ReadShipGame(Place root)
        {
            Depth = root.Required("depth").Number(0.1, Place.Farthest);
            Ship = ReadShip(root.Optional("ship"));
            Prototypes = root.Optional("prototypes").Table(ReadPrototype);
            _paths = root.Optional("paths").Table(path => new FlightPath(path));
            Place[] places = root.Required("spawns").Items(MostSpawns);
            foreach (Place place in places)
                ReadFlight(place, ReadSpawn(place));
            // A parent may come later in the list, so these wait until every id is known.
            for (int i = 0; i < places.Length; i++)
                Spawns[i].Parent = places[i].Optional("parent").OneOf(_spawnsById);
        }

        private void ReadKeysGame(Place root)
        {
            Lanes = (int)root.Required("lanes").Whole(2, 8);
            foreach (string name in new[] { "tap", "hold" })
            {
                Prototypes[name] = new Prototype
                {
                    Name = name,
                    Role = Role.Pickup,
                    Radius = 0.5 / Lanes,
                    Score = UsualScore,
                    Health = 1,
                    Properties = new Dictionary<string, object>(),
                };
            }
            foreach (Place place in root.Required("spawns").Items(MostSpawns))
                ReadNote(place, ReadSpawn(place));
        }

        /// <summary>What the spawns of every game have.</summary>
        private Spawn ReadSpawn(Place place)
        {
            Place cause = place.Optional("cause");
            var spawn = new Spawn
            {
                Index = Spawns.Count,
                Id = place.Required("id").Text(),
                Appear = place.Required("appear").Time(),
                Time = place.Required("time").Time(),
                Duration = place.Optional("duration").Number(0, Place.Latest),
                Properties = place.Optional("properties").Members(),
                Rule = cause.Optional("rule").Text(),
                Source = cause.Optional("source").Text(),
                Strength = cause.Optional("strength").Number(0, 1),
            };
            if (_spawnsById.ContainsKey(spawn.Id))
                throw place.Fault($"\"{spawn.Id}\" is used twice");
            if (spawn.Time - spawn.Appear < ShortestFlightSeconds)
                throw place.Fault("must appear before its time");
            if (spawn.Index > 0 && spawn.Appear < Spawns[spawn.Index - 1].Appear)
                throw place.Fault("is out of order; spawns are sorted by \"appear\"");
            _spawnsById.Add(spawn.Id, spawn);
            Spawns.Add(spawn);
            return spawn;
        }

        private void ReadFlight(Place place, Spawn spawn)
        {
            spawn.X = place.Required("x").Coordinate();
            spawn.Mirror = place.Optional("mirror").Flag();
            spawn.Crosses = place.Optional("crosses").Flag(true);
            Place from = place.Optional("from");
            spawn.From = from.IsGiven ? from.Point() : new FieldPoint(spawn.X, Depth);
            if (spawn.From.Y < NearestStart)
                throw from.Fault("must be in front of the ship");
            spawn.Prototype = place.Optional("prototype").OneOf(Prototypes);
            spawn.Path = place.Optional("path").OneOf(_paths);
            if (spawn.Prototype == null)
                throw place.Fault("must name its \"prototype\"");
            spawn.Leave = place.Optional("leave").Number(spawn.Time, Place.Latest, NaturalLeave(spawn));
        }

        private void ReadNote(Place place, Spawn note)
        {
            note.Lane = (int)place.Required("lane").Whole(0, Lanes - 1);
            note.X = (note.Lane + 0.5) / Lanes;
            note.From = new FieldPoint(note.X, Depth);
            note.Crosses = true;
            note.Prototype = Prototypes[note.Duration > 0 ? "hold" : "tap"];
            double end = note.Time + note.Duration;
            note.Leave = place.Optional("leave").Number(note.Time, Place.Latest, end + NoteStaysSeconds);
            if (note.Leave < end - Place.Tolerance)
                throw place.Fault("must not leave before its hold ends");
        }
    }
}
