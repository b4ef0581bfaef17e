using System;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Warpbeat
{
    /// <summary>Gives the library .NET's threads, progress and cancelling. No exception may cross the library.</summary>
    internal sealed class NativeHost : IDisposable
    {
        // The library keeps pointers to these, so they must never be collected.
        private static readonly Native.ParallelFor s_parallelFor = RunTasks;
        private static readonly Native.Progress s_progress = Report;

        private readonly int _threads;
        private readonly IProgress<double> _progress;
        private readonly CancellationToken _cancellation;
        private GCHandle _self;
        private Exception _thrown;

        public NativeHost(int threads, IProgress<double> progress, CancellationToken cancellation)
        {
            _threads = threads;
            _progress = progress;
            _cancellation = cancellation;
            _self = GCHandle.Alloc(this);
        }

        public Native.Host Struct => new Native.Host
        {
            Context = GCHandle.ToIntPtr(_self),
            ParallelFor = _threads > 1 ? Marshal.GetFunctionPointerForDelegate(s_parallelFor) : IntPtr.Zero,
            Threads = _threads,
            Progress = Marshal.GetFunctionPointerForDelegate(s_progress),
        };

        public Exception WhyCancelled() => _thrown ?? new OperationCanceledException(_cancellation);

        public void Dispose()
        {
            if (_self.IsAllocated)
                _self.Free();
        }

        private static NativeHost Of(IntPtr context) => (NativeHost)GCHandle.FromIntPtr(context).Target;

        [MonoPInvokeCallback(typeof(Native.ParallelFor))]
        private static void RunTasks(IntPtr context, UIntPtr count, IntPtr task, IntPtr job)
        {
            var run = Marshal.GetDelegateForFunctionPointer<Native.Task>(task);
            var options = new ParallelOptions { MaxDegreeOfParallelism = Of(context)._threads };
            Parallel.For(0, (int)count, options, index => run(job, (UIntPtr)index));
        }

        [MonoPInvokeCallback(typeof(Native.Progress))]
        private static byte Report(IntPtr context, double share)
        {
            NativeHost host = Of(context);
            try
            {
                host._progress?.Report(share);
            }
            catch (Exception thrown)
            {
                host._thrown = thrown;
            }
            return Convert.ToByte(host._thrown == null && !host._cancellation.IsCancellationRequested);
        }

        /// <summary>Unity's IL2CPP knows a callback by an attribute of this name, in any namespace.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type)
            {
                Type = type;
            }

            public Type Type { get; }
        }
    }
}
