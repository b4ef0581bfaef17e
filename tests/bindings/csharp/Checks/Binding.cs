// libwarpbeat from C#. Samples are stereo, at 44.1 kHz.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using Warpbeat.Unity;

namespace Warpbeat.Checks
{
    internal static class Binding
    {
        private const string Title = "Été ♪";

        private static TrackInfo Track => new TrackInfo { SampleRate = 44100, Channels = 2, Title = Title };

        public static float[] ReadFloats(string path)
        {
            byte[] bytes = File.ReadAllBytes(path);
            var samples = new float[bytes.Length / sizeof(float)];
            Buffer.BlockCopy(bytes, 0, samples, 0, bytes.Length);
            return samples;
        }

        /// <summary>On several threads at once, with the collector running between them.</summary>
        public static void CheckLevels(string folder)
        {
            var cases = (List<object>)Json.Read($"{folder}/cases.json");
            Parallel.ForEach(cases, each =>
            {
                object given = each.At("options");
                var options = new LevelOptions
                {
                    Recipe = (string)given.At("recipe"),
                    Difficulty = (string)given.At("difficulty"),
                    Seed = (uint?)(double?)given.At("seed"),
                    Bpm = (double?)given.At("bpm"),
                    Offset = (double?)given.At("offset"),
                    Meter = (int?)(double?)given.At("meter"),
                };
                foreach (string name in each.List("files").Cast<string>())
                    options.Files[name] = File.ReadAllBytes($"{folder}/{name}");
                string analysis = File.ReadAllText($"{folder}/{each.At("analysis")}");
                string level = LevelGenerator.Generate(analysis, options, new Reporter(share => GC.Collect(0)));
                Expect.That(level == File.ReadAllText($"{folder}/{each.At("level")}"), $"{each.At("level")} is the same");
                Level.Parse(level);
            });
            Console.WriteLine(cases.Count);
        }

        public static string Analyze(float[] samples, int threads)
        {
            using (var listener = new TrackListener(Track, threads))
            {
                var block = new float[10000];
                for (int first = 0; first < samples.Length; first += block.Length)
                {
                    int count = Math.Min(block.Length, samples.Length - first);
                    Array.Copy(samples, first, block, 0, count);
                    listener.Feed(block, count);
                }
                return listener.Analyze();
            }
        }

        /// <summary>For the benchmark: from samples to a level that is ready to play.</summary>
        public static void PrintTime(float[] samples, int rate)
        {
            var watch = System.Diagnostics.Stopwatch.StartNew();
            using (var listener = new TrackListener(new TrackInfo { SampleRate = rate, Channels = 2 }))
            {
                listener.Feed(samples);
                Level.Parse(LevelGenerator.Generate(listener.Analyze()));
            }
            Console.WriteLine(Json.Write(watch.Elapsed.TotalSeconds));
        }

        public static void CheckFailures(float[] samples)
        {
            Expect.Throws<WarpbeatException>(() => new TrackListener(new TrackInfo()).Dispose(), "sample rate of 0 Hz");
            var listener = new TrackListener(Track);
            Expect.Throws<ArgumentException>(() => listener.Feed(new float[3]), "multiple of the channels");
            Expect.Throws<ArgumentException>(() => listener.Feed(new float[2], 4), "within the array");
            Expect.Throws<WarpbeatException>(() => listener.Analyze(), "no samples");
            listener.Feed(samples);
            Expect.Throws<WarpbeatException>(() => listener.Analyze(new LevelOptions { Recipe = "é" }), "no recipe \"é\"");
            string analysis = listener.Analyze(new LevelOptions { Loop = true });
            Expect.That(Level.Parse(LevelGenerator.Generate(analysis)).Loops, "it loops");
            listener.Dispose();
            listener.Dispose();
            Expect.Throws<ObjectDisposedException>(() => listener.Feed(samples), "");

            var cancelling = new CancellationTokenSource();
            using (var cancelled = new TrackListener(Track, 2, new Reporter(share => cancelling.Cancel()), cancelling.Token))
            {
                cancelled.Feed(samples);
                Expect.Throws<OperationCanceledException>(() => cancelled.Analyze(), "");
            }
            var thrower = new Reporter(share => throw new IOException("the game's own"));
            Expect.Throws<IOException>(() => LevelGenerator.Generate(analysis, null, thrower), "the game's own");
            var scripted = new LevelOptions { Recipe = "{\"extends\": \"harvest\", \"script\": \"a.lua\"}" };
            Expect.Throws<WarpbeatException>(() => LevelGenerator.Generate(analysis, scripted), "runs no scripts");

            // One that is forgotten is freed by the collector.
            new TrackListener(Track).Feed(samples);
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        public static void CheckClip(float[] samples)
        {
            var clip = new AudioClip { name = Title, frequency = 44100, channels = 2, samples = samples.Length / 2 };
            Expect.Throws<ArgumentException>(() => clip.AnalyzeAsync(), "neither streamed nor compressed");
            clip.Data = samples;
            double reached = 0;
            string analysis = clip.AnalyzeAsync(null, new Reporter(share => reached = share)).Result;
            Expect.That(analysis == Analyze(samples, threads: 1) && reached == 1, "a clip is heard as its samples are");
            Expect.That(Level.Parse(LevelGenerator.Generate(analysis)).Title == Title, "the title is kept");
        }

        /// <summary>Unlike Progress, it reports at once.</summary>
        private sealed class Reporter : IProgress<double>
        {
            private readonly Action<double> _report;

            public Reporter(Action<double> report)
            {
                _report = report;
            }

            public void Report(double value) => _report(value);
        }
    }
}
