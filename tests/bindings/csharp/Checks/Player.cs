// The component, in an engine that draws 144 frames a second and mixes 1024 samples at a time, on a card that runs fast.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Warpbeat.Unity;

namespace Warpbeat.Checks
{
    internal sealed class Player
    {
        private const int Rate = 48000;
        private const double FrameSeconds = 1.0 / 144;
        private const double BufferSeconds = 1024.0 / Rate;
        private const double CardSpeed = 1.001;
        private const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;

        private readonly LevelPlayer _component = new LevelPlayer();
        private readonly AudioSource _source;
        private readonly Action _update;
        private double _mixedSeconds = 500;

        private Player(Level level)
        {
            _source = _component.GetComponent<AudioSource>();
            _source.clip = new AudioClip { frequency = Rate, channels = 2, samples = (int)(level.Duration * Rate) };
            _update = Message("Update");
            Run(FrameSeconds);
        }

        /// <summary>By the source, as a time in its first lap or beyond.</summary>
        private double Heard => _mixedSeconds - _source.StartsAt.Value + (double)_source.timeSamples / Rate;

        public static void Check(Level level)
        {
            new Player(level).CheckWholeRun(level);
            new Player(level).CheckPausesAndSeeks(level);
            new Player(level).CheckHandlersThatInterrupt(level);

            var clock = new AudioClock(level.Duration);
            for (double time = 0; time < 2.5 * level.Duration; time += FrameSeconds)
                Expect.That(Math.Abs(clock.Tick(time % level.Duration, time) - time) < 1e-6, "a clock counts laps");
        }

        public static void CheckLevelFile(byte[] file)
        {
            var player = new Player(Level.Parse(file));
            Expect.Throws<InvalidOperationException>(() => player._component.Play(), "has no level");
            typeof(LevelPlayer).GetField("_levelFile", Private).SetValue(player._component, new TextAsset { bytes = file });
            player.Message("Start")();
            Expect.That(player._component.IsPlaying && Debug.Warnings.Count == 0, "its own file plays at the start");
            player._component.Load(player._component.Level, new AudioClip { frequency = Rate, samples = Rate });
            Expect.That(Debug.Warnings.Single().Contains("the same track"), "another track's clip is warned of");
        }

        public static void CheckAllocations(Level level)
        {
            var player = new Player(level);
            LevelPlayer component = player._component;
            double sum = 0;
            int spawned = 0;
            component.Spawned += live => spawned++;
            component.Left += live => sum += live.Position.X;
            component.CueReached += cue => sum += cue.Time;
            component.Load(level);
            Action frame = () =>
            {
                player.Run(FrameSeconds);
                double clock = component.Clock;
                for (int i = 0; i < component.Objects.Count; i++)
                    sum += component.Objects[i].Position.Y + component.Objects[i].Spawn.Prototype.Radius;
                sum += level.RouteAt(clock) + level.Music.SecondsAt(level.Music.BarBeatAt(clock));
                sum += level.Music.EnvelopeAt(Envelope.Low, clock) + level.Music.SectionAt(clock).Intensity;
                sum += Math.Min(level.Music.SinceHit(Drum.Kick, clock), 1);
            };
            // Mono has this, but leaves it out of the libraries that it compiles against.
            var allocated = (Func<long>)typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread").CreateDelegate(typeof(Func<long>));
            long before = allocated();
            GC.KeepAlive(new byte[100]);
            Expect.That(allocated() > before, "the meter sees an allocation");

            // The first run compiles the code. The second has a new Playback, so nothing in that has grown.
            foreach (bool counts in new[] { false, true })
            {
                component.Load(level);
                spawned = 0;
                before = allocated();
                component.Play();
                while (component.IsPlaying && component.Clock < 2 * level.Duration)
                    frame();
                component.Play(level.Duration / 2);
                frame();
                long bytes = allocated() - before;
                Expect.That(!counts || bytes == 0, $"it allocates nothing, and not {bytes} bytes");
            }
            Expect.That(spawned >= level.Spawns.Count && !double.IsNaN(sum), "it played");
        }

        private Action Message(string name) =>
            (Action)typeof(LevelPlayer).GetMethod(name, Private).CreateDelegate(typeof(Action), _component);

        private void Run(double seconds, double cardSpeed = CardSpeed)
        {
            for (double run = 0; run < seconds; run += FrameSeconds)
            {
                Time.unscaledTimeAsDouble += FrameSeconds;
                _mixedSeconds += FrameSeconds * cardSpeed;
                AudioSettings.dspTime = Math.Floor(_mixedSeconds / BufferSeconds) * BufferSeconds;
                _update();
            }
        }

        private void CheckWholeRun(Level level)
        {
            var spawned = new List<string>();
            int left = 0;
            int cues = 0;
            int finishes = 0;
            _component.Spawned += live =>
            {
                Expect.That(live.Tag == null, "an object comes with no tag");
                live.Tag = live.Spawn;
                double appear = live.LapStart + live.Spawn.Appear;
                Expect.That(appear <= 0 || Math.Abs(Heard - appear) < 0.035, $"{live.Spawn.Id} comes on time");
                if (live.LapStart == 0)
                    spawned.Add(live.Spawn.Id);
            };
            _component.Left += live => left += live.Tag == live.Spawn && live.LapStart == 0 ? 1 : 0;
            _component.CueReached += cue => cues++;
            _component.Finished += () => finishes++;
            _component.Load(level);
            _component.Play();
            Expect.That(_source.loop == level.Loops && _source.timeSamples == 0, "the source is set");
            Run(1);
            while (_component.IsPlaying && _component.Clock < 2.5 * level.Duration)
            {
                double before = _component.Clock;
                Run(FrameSeconds);
                bool isSmooth = Math.Abs(_component.Clock - before - FrameSeconds) < 0.1 * FrameSeconds;
                Expect.That(!_component.IsPlaying || isSmooth, "each frame moves the clock alike");
            }
            Expect.That(spawned.SequenceEqual(level.Spawns.Select(spawn => spawn.Id)), "each spawn comes once");
            Expect.That(left == spawned.Count, "each leaves once");
            Expect.That(level.Loops ? cues >= 2 * level.Cues.Count : cues == level.Cues.Count, "each cue comes");
            Expect.That(finishes == (level.Loops ? 0 : 1), "only a level that does not loop finishes");
        }

        private void CheckPausesAndSeeks(Level level)
        {
            int inFlight = 0;
            _component.Spawned += live => inFlight++;
            _component.Left += live => inFlight--;
            _component.Load(level);
            _component.Load(level);
            _component.Play(3);
            Run(1.1);
            Expect.That(Math.Abs(_component.Clock - 4) < 0.04, "it plays from where it is told");
            int wanted = level.Spawns.Count(spawn => spawn.Appear <= _component.Clock && _component.Clock <= spawn.Leave);
            Expect.That(inFlight == wanted && _component.Objects.Count == wanted, "it has those in flight");

            Message("OnDisable")();
            double paused = _component.Clock;
            Run(5);
            Expect.That(_component.Clock == paused && _source.StartsAt == null && inFlight == wanted, "it is paused");
            _component.Latency = 0.2f;
            Message("OnEnable")();
            Expect.That(_component.IsPlaying, "it goes on when it is enabled again");
            _component.Resume();
            Run(1);
            Expect.That(Math.Abs(Heard - 0.2 - _component.Clock) < 0.03, "it goes on, late by the latency");

            Run(2, cardSpeed: 0); // as under AudioListener.pause
            Expect.That(Math.Abs(Heard - 0.2 - _component.Clock) < 0.13, "it waits for audio that has stalled");
            Expect.Throws<ArgumentOutOfRangeException>(() => _component.Play(-1), "a time in the track");
            Expect.That(_component.IsPlaying, "a wrong time stops nothing");
            _component.Stop();
            Expect.That(inFlight == 0 && _component.Clock == 0 && _source.StartsAt == null, "it is stopped");
            Message("OnDisable")();
            Message("OnEnable")();
            Expect.That(!_component.IsPlaying, "enabling does not start what was stopped");
        }

        private void CheckHandlersThatInterrupt(Level level)
        {
            int inFlight = 0;
            int leavings = 0;
            _component.Spawned += live => inFlight++;
            _component.Left += live =>
            {
                inFlight--;
                leavings++;
                if (leavings == 3)
                    _component.Play(1); // as a game does when its player dies
            };
            _component.Load(level);
            _component.Play();
            while (leavings < 3)
                Run(FrameSeconds);
            Expect.That(_component.Clock == 1 && inFlight == 0, "a handler can seek");
            _component.Spawned += live => _component.Stop();
            Run(level.Duration);
            Expect.That(!_component.IsPlaying && inFlight == 0 && _component.Objects.Count == 0, "a handler can stop it");
        }
    }
}
