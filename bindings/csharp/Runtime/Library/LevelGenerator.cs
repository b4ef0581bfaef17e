using System;
using System.Text;
using System.Threading;

namespace Warpbeat
{
    public static class LevelGenerator
    {
        /// <summary>
        /// Returns a level's JSON, for Level.Parse, just as the warpbeat program would write it. It blocks, and throws
        /// as TrackListener does. Any number of threads may call it at once.
        /// </summary>
        public static string Generate(
            string analysis,
            LevelOptions options = null,
            IProgress<double> progress = null,
            CancellationToken cancellation = default(CancellationToken))
        {
            byte[] bytes = Encoding.UTF8.GetBytes(analysis ?? throw new ArgumentNullException(nameof(analysis)));
            using (var host = new NativeHost(1, progress, cancellation))
            using (var call = new NativeCall())
            {
                Native.Options given = call.Options(options);
                Native.Host callbacks = host.Struct;
                return call.TakeText(Native.Generate(bytes, (UIntPtr)bytes.Length, ref given, ref callbacks, call.Error), host);
            }
        }
    }
}
