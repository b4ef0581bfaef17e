using System;
using System.Runtime.InteropServices;

namespace Warpbeat
{
    /// <summary>warpbeat.h in C#. A flag is a byte, and a text is a pointer to UTF-8.</summary>
    internal static class Native
    {
        public const int NotGiven = -1;
        private const string Library = "warpbeat";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [UnmanagedFunctionPointer(Cdecl)]
        public delegate void Task(IntPtr job, UIntPtr index);

        [UnmanagedFunctionPointer(Cdecl)]
        public delegate void ParallelFor(IntPtr context, UIntPtr count, IntPtr task, IntPtr job);

        [UnmanagedFunctionPointer(Cdecl)]
        public delegate byte Progress(IntPtr context, double share);

        public enum Status { Ok, BadInput, OverLimit, Cancelled, OutOfMemory }

        [DllImport(Library, CallingConvention = Cdecl, EntryPoint = "warpbeat_listen")]
        public static extern IntPtr Listen(ref Track track, ref Host host, IntPtr error);

        [DllImport(Library, CallingConvention = Cdecl, EntryPoint = "warpbeat_feed")]
        public static extern byte Feed(SafeHandle listener, float[] frames, UIntPtr count, IntPtr error);

        [DllImport(Library, CallingConvention = Cdecl, EntryPoint = "warpbeat_analyze")]
        public static extern IntPtr Analyze(SafeHandle listener, ref Options options, IntPtr error);

        [DllImport(Library, CallingConvention = Cdecl, EntryPoint = "warpbeat_listener_free")]
        public static extern void FreeListener(IntPtr listener);

        [DllImport(Library, CallingConvention = Cdecl, EntryPoint = "warpbeat_generate")]
        public static extern IntPtr Generate(byte[] analysis, UIntPtr length, ref Options options, ref Host host, IntPtr error);

        [DllImport(Library, CallingConvention = Cdecl, EntryPoint = "warpbeat_free")]
        public static extern void Free(IntPtr text);

        /// <summary>The library writes it through a pointer, so only its layout is here.</summary>
        public static class Error
        {
            public const int MessageOffset = 4;
            public const int Size = MessageOffset + 512;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Host
        {
            public IntPtr Context;
            public IntPtr Allocate;
            public IntPtr Release;
            public IntPtr ParallelFor;
            public int Threads;
            public IntPtr Progress;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Track
        {
            public UIntPtr Size;
            public int SampleRate;
            public int Channels;
            public double Seconds;
            public IntPtr Title;
            public IntPtr Artist;
            public IntPtr Id;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct File
        {
            public IntPtr Name;
            public IntPtr Bytes;
            public UIntPtr Length;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Options
        {
            public UIntPtr Size;
            public IntPtr Recipe;
            public IntPtr Files;
            public UIntPtr FileCount;
            public IntPtr Difficulty;
            public long Seed;
            public double Bpm;
            public double Offset;
            public int Meter;
            public byte Loop;
        }
    }
}
