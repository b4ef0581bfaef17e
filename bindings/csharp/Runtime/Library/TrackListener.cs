using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Warpbeat
{
    /// <summary>What TrackListener is told before the samples.</summary>
    public sealed class TrackInfo
    {
        public int SampleRate { get; set; }
        public int Channels { get; set; }

        /// <summary>Roughly, and only for the progress.</summary>
        public double Seconds { get; set; }

        public string Title { get; set; }
        public string Artist { get; set; }

        /// <summary>Up to 64 bytes that name the sound. The default is a hash of some of the samples.</summary>
        public string Id { get; set; }
    }

    /// <summary>
    /// Takes a track's samples to its analysis. Its calls block, so make them on a thread that does not draw, and on
    /// one at a time. They throw WarpbeatException, OperationCanceledException or InsufficientMemoryException.
    /// </summary>
    public sealed class TrackListener : IDisposable
    {
        private readonly ListenerHandle _handle;
        private readonly int _channels;

        public TrackListener(
            TrackInfo track,
            int threads = 1,
            IProgress<double> progress = null,
            CancellationToken cancellation = default(CancellationToken))
        {
            if (track == null)
                throw new ArgumentNullException(nameof(track));
            _channels = track.Channels;
            _handle = new ListenerHandle(new NativeHost(threads, progress, cancellation));
            try
            {
                _handle.Open(track);
            }
            catch
            {
                _handle.Host.Dispose();
                throw;
            }
        }

        /// <summary>Takes the next samples, with the channels interleaved. Full scale is 1.</summary>
        public void Feed(float[] samples) => Feed(samples, samples?.Length ?? 0);

        /// <summary>The same for the first count of them, which must be whole frames.</summary>
        public void Feed(float[] samples, int count)
        {
            if (samples == null)
                throw new ArgumentNullException(nameof(samples));
            if (count < 0 || count > samples.Length || count % _channels != 0)
                throw new ArgumentException("must be within the array, and a multiple of the channels", nameof(count));
            using (var call = new NativeCall())
            {
                if (Native.Feed(_handle, samples, (UIntPtr)(count / _channels), call.Error) == 0)
                    throw call.Failure(_handle.Host);
            }
        }

        /// <summary>Ends the track, and returns its analysis as JSON. You may call it again with other options.</summary>
        public string Analyze(LevelOptions options = null)
        {
            using (var call = new NativeCall())
            {
                Native.Options given = call.Options(options);
                return call.TakeText(Native.Analyze(_handle, ref given, call.Error), _handle.Host);
            }
        }

        public void Dispose() => _handle.Dispose();

        /// <summary>.NET does not free it during a call, and frees it if it is forgotten.</summary>
        private sealed class ListenerHandle : SafeHandle
        {
            public ListenerHandle(NativeHost host)
                : base(IntPtr.Zero, ownsHandle: true)
            {
                Host = host;
            }

            public NativeHost Host { get; }
            public override bool IsInvalid => handle == IntPtr.Zero;

            public void Open(TrackInfo track)
            {
                using (var call = new NativeCall())
                {
                    var given = new Native.Track
                    {
                        Size = (UIntPtr)Marshal.SizeOf<Native.Track>(),
                        SampleRate = track.SampleRate,
                        Channels = track.Channels,
                        Seconds = track.Seconds,
                        Title = call.Text(track.Title),
                        Artist = call.Text(track.Artist),
                        Id = call.Text(track.Id),
                    };
                    Native.Host host = Host.Struct;
                    SetHandle(Native.Listen(ref given, ref host, call.Error));
                    if (IsInvalid)
                        throw call.Failure(Host);
                }
            }

            protected override bool ReleaseHandle()
            {
                Native.FreeListener(handle);
                Host.Dispose();
                return true;
            }
        }
    }
}
