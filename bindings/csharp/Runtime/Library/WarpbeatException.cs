using System;

namespace Warpbeat
{
    /// <summary>The library cannot use a track, an analysis or a recipe. The message gives the cause.</summary>
    public sealed class WarpbeatException : Exception
    {
        internal WarpbeatException(string message, bool isOverLimit)
            : base(message)
        {
            IsOverLimit = isOverLimit;
        }

        /// <summary>It passes a limit, such as two hours of sound.</summary>
        public bool IsOverLimit { get; }
    }
}
