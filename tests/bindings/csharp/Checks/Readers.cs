// The programs that tests/examples/readers.py asks of every reader.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Warpbeat.Checks
{
    internal static class Readers
    {
        private const double Moment = 3.3;

        public static void PrintAnswers(string vectors) =>
            Console.WriteLine(Json.Write(Json.Read(vectors).List("sets").Select(AnswerSet)));

        public static void PrintOutcomes(string folder, int count)
        {
            for (int number = 0; number < count; number++)
            {
                try
                {
                    Console.WriteLine("loaded " + Summarise(Level.Parse(File.ReadAllBytes($"{folder}/{number}.json"))));
                }
                catch (FormatException fault)
                {
                    Console.WriteLine("refused " + fault.Message.Split('\r', '\n')[0]);
                }
            }
        }

        private static List<Due> DueBy(LevelCursor cursor, double time)
        {
            var all = new List<Due>();
            while (cursor.Next(time, out Due due))
                all.Add(due);
            return all;
        }

        private static string Summarise(Level level)
        {
            var places = level.Spawns.Select(spawn => spawn.PositionAt(spawn.Appear + 0.3 * (spawn.Time - spawn.Appear)));
            double[] numbers =
            {
                level.Loops ? 1 : 0,
                level.Lanes,
                level.Spawns.Sum(spawn => (int)spawn.Prototype.Role),
                DueBy(new LevelCursor(level, 1), Moment).Count,
                level.Spawns.Sum(spawn => spawn.Leave),
                places.Sum(place => place.X),
                places.Sum(place => place.Y),
                level.RouteAt(Moment),
                level.Music.BarBeatAt(Moment).Bar,
                level.Music.BarBeatAt(Moment).Beat,
                level.Music.EnvelopeAt(Envelope.Low, Moment),
                level.Music.EnvelopeAt(Envelope.Intensity, Moment),
            };
            return string.Join(" ", numbers.Select(number => Json.Write(number)));
        }

        private static object AnswerSet(object set)
        {
            Level level = Level.Parse(Json.Write(set.At("level")));
            var notes = level.Spawns.Select(note => Json.Of("lane", note.Lane, "duration", note.Duration, "prototype", note.Prototype.Name));
            var cues = level.Cues.Select(cue => Json.Of("duration", cue.Duration, "properties", cue.Properties));
            return Json.Of(
                "moments", set.List("moments").Select(moment => AnswerMoment(level, moment.Number("time"))),
                "positions", set.List("positions").Select(each => AnswerPosition(level, (int)each.Number("spawn"), each.Number("time"))),
                "leaves", level.Spawns.Select(spawn => spawn.Leave),
                "notes", level.Game == GameKind.Keys ? notes : null,
                "cues", level.Game == GameKind.Events ? cues : null,
                "plays", set.List("plays").Select(play => AnswerPlay(level, play)));
        }

        private static Dictionary<string, object> AnswerMoment(Level level, double time)
        {
            Music music = level.Music;
            BarBeat position = music.BarBeatAt(time);
            return Json.Of(
                "time", music.SecondsAt(position),
                "route", level.RouteAt(time),
                "beats", music.BeatsAt(time),
                "bar", position.Bar,
                "beat", position.Beat,
                "section", music.SectionAt(time)?.Label ?? "",
                "low", music.EnvelopeAt(Envelope.Low, time),
                "intensity", music.EnvelopeAt(Envelope.Intensity, time));
        }

        private static Dictionary<string, object> AnswerPosition(Level level, int spawn, double time)
        {
            FieldPoint point = level.Spawns[spawn].PositionAt(time);
            return Json.Of("spawn", spawn, "time", time, "x", point.X, "y", point.Y);
        }

        private static Dictionary<string, object> AnswerPlay(Level level, object play)
        {
            var cursor = new LevelCursor(level, play.Number("from"));
            var frames = new List<object>();
            foreach (object frame in play.List("frames"))
            {
                List<Due> due = DueBy(cursor, frame.Number("time"));
                frames.Add(Json.Of(
                    "time", frame.Number("time"),
                    "due", string.Join(" ", due.Select(each => each.Spawn?.Id ?? each.Cue.Name)),
                    "lap_starts", level.Loops ? due.Select(each => each.LapStart) : null));
            }
            return Json.Of("from", play.Number("from"), "frames", frames);
        }
    }
}
