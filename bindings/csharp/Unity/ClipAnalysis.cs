using System;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Warpbeat.Unity
{
    public static class ClipAnalysis
    {
        /// <summary>
        /// Returns a clip's analysis as JSON, for LevelGenerator. Call it on the main thread, where it copies the
        /// samples. The rest runs on others. The clip's Load Type must be Decompress On Load.
        /// </summary>
        public static Task<string> AnalyzeAsync(
            this AudioClip clip,
            LevelOptions options = null,
            IProgress<double> progress = null,
            CancellationToken cancellation = default(CancellationToken))
        {
            if (clip == null)
                throw new ArgumentNullException(nameof(clip));
            var samples = new float[checked(clip.samples * clip.channels)];
            if (!clip.GetData(samples, 0))
                throw new ArgumentException("Its samples cannot be read. It must be loaded, and neither streamed nor compressed.", nameof(clip));
            var track = new TrackInfo
            {
                SampleRate = clip.frequency,
                Channels = clip.channels,
                Seconds = clip.length,
                Title = clip.name,
            };
            int threads = Math.Max(Environment.ProcessorCount - 1, 1); // one is left for the game
            return Task.Run(
                () =>
                {
                    using (var listener = new TrackListener(track, threads, progress, cancellation))
                    {
                        listener.Feed(samples);
                        return listener.Analyze(options);
                    }
                },
                cancellation);
        }
    }
}
