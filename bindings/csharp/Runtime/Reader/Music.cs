using System;
using System.Collections.Generic;
using System.Linq;

namespace Warpbeat
{
    /// <summary>
    /// What a level says of its music. The beats carry on beyond both ends of the track, and with no pulse they are
    /// 120 BPM in 4/4 from 0. In a loop, give these the clock modulo the duration.
    /// </summary>
    public sealed class Music
    {
        private const int UsualMeter = 4;
        private const double LeastBeatSeconds = 1e-5;
        private const double FarthestBeat = 1e8; // keeps bar numbers within an int

        private static readonly string[] s_drumNames = { "kick", "snare", "hat" };

        // These are the plain grid, unless the music has a pulse.
        private readonly double[] _beatTimes = { 0, 0.5 };
        private readonly double[] _bars = { 1, 1 };
        private readonly int[] _beatsInBars = { 1, 2 };
        private readonly int _gridMeter = UsualMeter;

        private readonly double[] _sectionStarts;
        private readonly double[][] _hits;
        private readonly Series[] _envelopes;

        internal Music(Place root)
        {
            Place tempo = root.Optional("tempo");
            Bpm = tempo.Optional("bpm").Number(0, 1e4);
            IsCompound = tempo.Optional("compound").Flag();
            Meter = (int)tempo.Optional("meter").Whole(1, 64, UsualMeter);

            var positions = new List<BarBeat>();
            BeatTimes = Records.Read(root.Optional("beats"), beat => ReadBeat(beat, positions), LeastBeatSeconds);
            if (HasPulse)
            {
                _beatTimes = BeatTimes.ToArray();
                _bars = positions.Select(position => (double)position.Bar).ToArray();
                _beatsInBars = positions.Select(position => (int)position.Beat).ToArray();
                _gridMeter = Meter;
            }

            var sections = new List<Section>();
            _sectionStarts = Records.Read(root.Optional("sections"), section => ReadSection(section, sections));
            Sections = sections;

            Place drums = root.Optional("drums");
            _hits = s_drumNames.Select(drum => Records.Read(drums.Optional(drum), hit => hit.Time())).ToArray();
            Place bands = root.Optional("envelopes");
            _envelopes = new[]
            {
                new Series(bands, "low"),
                new Series(bands, "mid"),
                new Series(bands, "high"),
                new Series(root.Optional("intensity"), "values"),
            };
        }

        /// <summary>0 if the music has no pulse.</summary>
        public double Bpm { get; }

        /// <summary>The beats in most bars.</summary>
        public int Meter { get; }

        /// <summary>Each beat is three eighth notes, as in 6/8.</summary>
        public bool IsCompound { get; }

        public bool HasPulse => BeatTimes.Count >= 2;
        public IReadOnlyList<double> BeatTimes { get; }
        public IReadOnlyList<Section> Sections { get; }

        /// <summary>A count of beats from the first, which never jumps.</summary>
        public double BeatsAt(double time)
        {
            int left = Math.Min(Math.Max(Numbers.CountBelow(_beatTimes, time), 1), _beatTimes.Length - 1) - 1;
            return left + (time - _beatTimes[left]) / (_beatTimes[left + 1] - _beatTimes[left]);
        }

        /// <summary>The inverse of BeatsAt.</summary>
        public double SecondsAt(double beats)
        {
            int left = beats > 0 ? (int)Math.Min(beats, _beatTimes.Length - 2) : 0;
            return Numbers.Mix(_beatTimes[left], _beatTimes[left + 1], beats - left);
        }

        public BarBeat BarBeatAt(double time)
        {
            double beats = Numbers.Clamp(BeatsAt(time), -FarthestBeat, FarthestBeat);
            int index = beats > 0 ? (int)Math.Min(beats, _beatTimes.Length - 1) : 0;
            double intoBar = _beatsInBars[index] - 1 + (beats - index);
            double barLength = Math.Max(_beatsInBars[index], _gridMeter);
            if (intoBar >= 0 && intoBar < barLength)
                return new BarBeat((int)_bars[index], intoBar + 1);

            // Beyond either end of the music, bars have the meter's length.
            if (intoBar >= barLength)
                intoBar -= barLength - _gridMeter;
            double bars = Math.Floor(intoBar / _gridMeter);
            return new BarBeat((int)(_bars[index] + bars), intoBar - bars * _gridMeter + 1);
        }

        /// <summary>The inverse of BarBeatAt.</summary>
        public double SecondsAt(BarBeat position)
        {
            int index = Math.Min(Numbers.CountBelow(_bars, position.Bar), _bars.Length - 1);
            double barStart = index - (_beatsInBars[index] - 1) + (position.Bar - _bars[index]) * _gridMeter;
            if (position.Bar > _bars[index]) // the last bar may already be longer than the meter
                barStart += Math.Max(_beatsInBars[index] - _gridMeter, 0);
            return SecondsAt(barStart + position.Beat - 1);
        }

        /// <summary>The first or the last outside the track, and null if there are none.</summary>
        public Section SectionAt(double time)
        {
            int started = Numbers.CountBelow(_sectionStarts, time, orEqual: true);
            return _sectionStarts.Length == 0 ? null : Sections[Math.Max(started, 1) - 1];
        }

        /// <summary>From 0 to 1.</summary>
        public double EnvelopeAt(Envelope envelope, double time) => _envelopes[(int)envelope].ValueAt(time);

        /// <summary>The seconds since that drum was last hit; infinite before its first hit.</summary>
        public double SinceHit(Drum drum, double time)
        {
            double[] hits = _hits[(int)drum];
            int passed = Numbers.CountBelow(hits, time, orEqual: true);
            return passed > 0 ? time - hits[passed - 1] : double.PositiveInfinity;
        }

        private static double ReadBeat(Place beat, List<BarBeat> positions)
        {
            long bar = beat.Required("bar").Whole(positions.LastOrDefault().Bar, Records.Most);
            positions.Add(new BarBeat((int)bar, beat.Required("beat").Whole(1, Records.Most)));
            return beat.Required("time").Time();
        }

        private static double ReadSection(Place section, List<Section> sections)
        {
            sections.Add(new Section
            {
                Label = section.Required("label").Text(),
                Role = section.Optional("role").TextIfAny(),
                Intensity = section.Required("intensity").Number(0, 1),
                End = section.Required("end").Time(),
                Start = section.Required("start").Time(),
            });
            return sections.Last().Start;
        }

        /// <summary>Evenly spaced values.</summary>
        private sealed class Series
        {
            private readonly double _rate;
            private readonly double[] _values;

            public Series(Place owner, string key)
            {
                _rate = owner.IsGiven ? owner.Required("rate").Number(1e-3, 1e4) : 1;
                _values = owner.Optional(key).Items(Records.Most).Select(value => value.Number(0, 1)).ToArray();
            }

            public double ValueAt(double time)
            {
                if (_values.Length == 0)
                    return 0;
                double index = time > 0 ? Math.Min(time * _rate, _values.Length - 1) : 0;
                return Numbers.Mix(_values[(int)index], _values[(int)Math.Ceiling(index)], index % 1);
            }
        }
    }
}
