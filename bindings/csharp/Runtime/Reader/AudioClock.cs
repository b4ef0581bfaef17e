using System;

namespace Warpbeat
{
    /// <summary>
    /// An engine's audio time moves a whole buffer at once, so objects that followed it would judder. This clock runs
    /// on real time, and is drawn gently toward the audio's. It never goes back.
    /// </summary>
    public sealed class AudioClock
    {
        // Many buffers long, so that their steps even out, and short enough to follow a sound card's drift.
        private const double SettlingSeconds = 0.5;

        // Over twice a large buffer. A wider gap means that the audio has stalled or jumped.
        private const double WidestGapSeconds = 0.1;

        private readonly double _lapSeconds;
        private double _realSeconds = double.NaN;

        /// <summary>Given a loop's duration, it takes an audio time that starts again in each lap, and runs on.</summary>
        public AudioClock(double lapSeconds = 0)
        {
            _lapSeconds = lapSeconds;
        }

        public double Seconds { get; private set; } = double.NegativeInfinity;

        /// <summary>Call it when the audio starts or seeks.</summary>
        public void Reset()
        {
            _realSeconds = double.NaN;
            Seconds = double.NegativeInfinity;
        }

        /// <summary>Call it once a frame, with the audio's time and any steady clock's. Returns Seconds.</summary>
        public double Tick(double audioSeconds, double realSeconds)
        {
            if (_lapSeconds > 0 && !double.IsInfinity(Seconds))
                audioSeconds += _lapSeconds * Math.Round((Seconds - audioSeconds) / _lapSeconds);
            double elapsed = realSeconds - _realSeconds;
            _realSeconds = realSeconds;
            double expected = Seconds + elapsed;
            double gap = audioSeconds - expected;
            bool isNear = Math.Abs(gap) <= WidestGapSeconds; // and never at the first tick
            double next = isNear ? expected + gap * Math.Min(elapsed / SettlingSeconds, 1) : audioSeconds;
            Seconds = Math.Max(Seconds, next);
            return Seconds;
        }
    }
}
