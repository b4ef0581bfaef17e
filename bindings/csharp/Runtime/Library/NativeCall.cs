using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Warpbeat
{
    /// <summary>The arguments of one call to the library, which stay pinned until it is disposed, and its results.</summary>
    internal sealed class NativeCall : IDisposable
    {
        private readonly List<GCHandle> _pinned = new List<GCHandle>();

        public NativeCall()
        {
            Error = Pin(new byte[Native.Error.Size]);
        }

        public IntPtr Error { get; }

        public void Dispose()
        {
            foreach (GCHandle handle in _pinned)
                handle.Free();
            _pinned.Clear();
        }

        public IntPtr Text(string text)
        {
            if (text == null)
                return IntPtr.Zero;
            if (text.Contains('\0'))
                throw new WarpbeatException("a text holds a NUL", isOverLimit: false);
            return Pin(Encoding.UTF8.GetBytes(text + '\0'));
        }

        public Native.Options Options(LevelOptions given)
        {
            LevelOptions options = given ?? new LevelOptions();
            Native.File[] files = options.Files.Select(file => File(file.Key, file.Value)).ToArray();
            return new Native.Options
            {
                Size = (UIntPtr)Marshal.SizeOf<Native.Options>(),
                Recipe = Text(options.Recipe),
                Files = Pin(files),
                FileCount = (UIntPtr)files.Length,
                Difficulty = Text(options.Difficulty),
                Seed = (long?)options.Seed ?? Native.NotGiven,
                Bpm = options.Bpm ?? 0,
                Offset = options.Offset ?? Native.NotGiven,
                Meter = options.Meter ?? 0,
                Loop = Convert.ToByte(options.Loop),
            };
        }

        /// <summary>What the call's failure is thrown as.</summary>
        public Exception Failure(NativeHost host)
        {
            var status = (Native.Status)Marshal.ReadInt32(Error);
            if (status == Native.Status.Cancelled)
                return host.WhyCancelled();
            if (status == Native.Status.OutOfMemory)
                return new InsufficientMemoryException("libwarpbeat ran out of memory");
            string message = Marshal.PtrToStringUTF8(Error + Native.Error.MessageOffset);
            return new WarpbeatException(message, status == Native.Status.OverLimit);
        }

        /// <summary>Frees an analysis or a level that the library gave, and returns a copy.</summary>
        public string TakeText(IntPtr text, NativeHost host)
        {
            if (text == IntPtr.Zero)
                throw Failure(host);
            try
            {
                return Marshal.PtrToStringUTF8(text);
            }
            finally
            {
                Native.Free(text);
            }
        }

        private Native.File File(string name, byte[] bytes)
        {
            if (bytes == null)
                throw new WarpbeatException($"the file \"{name}\" is null", isOverLimit: false);
            return new Native.File { Name = Text(name), Bytes = Pin(bytes), Length = (UIntPtr)bytes.Length };
        }

        private IntPtr Pin(Array array)
        {
            _pinned.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return _pinned.Last().AddrOfPinnedObject();
        }
    }
}
