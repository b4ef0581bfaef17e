using System;
using System.Linq;

namespace Warpbeat
{
    /// <summary>A path is a run of legs, and a leg a run of cubic Bézier curves, travelled by arc length.</summary>
    internal sealed class FlightPath
    {
        private const int MostLegs = 64;
        private const double ShortestLegSeconds = 1e-3;

        private readonly Leg[] _legs;
        private readonly double[] _starts;

        public FlightPath(Place path)
        {
            Place[] legs = path.Optional("legs").Items(MostLegs);
            if (legs.Length == 0)
                throw path.Optional("legs").Fault("must have a leg");
            _legs = new Leg[legs.Length];
            _starts = new double[legs.Length];
            for (int i = 0; i < legs.Length; i++)
            {
                _legs[i] = new Leg(legs[i], i > 0 ? _legs[i - 1] : null);
                _starts[i] = Seconds;
                Seconds += _legs[i].Seconds;
            }
            Anchor = path.Required("anchor").Number(ShortestLegSeconds, Seconds + Place.Tolerance);
        }

        private enum Ease { Linear, Smoothstep, Smootherstep }

        public double Seconds { get; }

        /// <summary>The seconds into the path that fall on a spawn's Time.</summary>
        public double Anchor { get; }

        public FieldPoint PointAt(double seconds)
        {
            int index = Math.Max(Numbers.CountBelow(_starts, seconds), 1) - 1;
            return _legs[index].PointAt(seconds - _starts[index]);
        }

        private sealed class Leg
        {
            // The format defines a curve as this many chords, so that every engine measures the same length.
            private const int Chords = 32;
            private const int MostPoints = 3 * 64 + 1;

            private readonly Ease _ease;
            private readonly double _ramp;
            private readonly FieldPoint[] _vertices;
            private readonly double[] _distances;

            public Leg(Place leg, Leg previous)
            {
                Seconds = leg.Required("seconds").Number(ShortestLegSeconds, Place.Latest);
                _ease = leg.Optional("ease").Choice<Ease>();
                _ramp = leg.Optional("ramp").Number(-1, 1);
                Place list = leg.Optional("points");
                Place[] items = list.Items(MostPoints);
                if (items.Length % 3 != 1)
                    throw list.Fault("must be a start, then two handles and an end for each curve");
                FieldPoint[] points = items.Select(item => item.Point()).ToArray();
                if (previous != null && Numbers.Distance(points[0], previous._vertices.Last()) > Place.Tolerance)
                    throw list.Fault("must start where the leg before it ends");

                _vertices = new FieldPoint[points.Length / 3 * Chords + 1];
                _distances = new double[_vertices.Length];
                _vertices[0] = points[0];
                for (int i = 1; i < _vertices.Length; i++)
                {
                    int curve = (i - 1) / Chords;
                    _vertices[i] = BezierPoint(points, 3 * curve, (double)(i - curve * Chords) / Chords);
                    _distances[i] = _distances[i - 1] + Numbers.Distance(_vertices[i - 1], _vertices[i]);
                }
            }

            public double Seconds { get; }

            public FieldPoint PointAt(double seconds)
            {
                double share = Eased(Numbers.Clamp(seconds / Seconds, 0, 1));
                double along = (share + _ramp * share * (share - 1)) * _distances[_distances.Length - 1];
                int next = Numbers.CountBelow(_distances, along);
                if (next == 0 || next == _vertices.Length)
                    return _vertices[Math.Max(next - 1, 0)];
                double shareOfChord = (along - _distances[next - 1]) / (_distances[next] - _distances[next - 1]);
                return Numbers.Between(_vertices[next - 1], _vertices[next], shareOfChord);
            }

            // De Casteljau's construction.
            private static FieldPoint BezierPoint(FieldPoint[] points, int start, double parameter)
            {
                FieldPoint first = Numbers.Between(points[start], points[start + 1], parameter);
                FieldPoint middle = Numbers.Between(points[start + 1], points[start + 2], parameter);
                FieldPoint last = Numbers.Between(points[start + 2], points[start + 3], parameter);
                FieldPoint early = Numbers.Between(first, middle, parameter);
                return Numbers.Between(early, Numbers.Between(middle, last, parameter), parameter);
            }

            private double Eased(double share)
            {
                if (_ease == Ease.Smoothstep)
                    return Numbers.Smoothstep(share);
                return _ease == Ease.Smootherstep ? Numbers.Smootherstep(share) : share;
            }
        }
    }
}
