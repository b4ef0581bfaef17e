using System;

namespace Warpbeat
{
    /// <summary>The reader's arithmetic, in the same order as the C reader's.</summary>
    internal static class Numbers
    {
        public static double Clamp(double value, double low, double high) => Math.Min(Math.Max(value, low), high);

        public static double Mix(double from, double to, double share) => from + (to - from) * share;

        public static double Smoothstep(double share) => share * share * (3 - 2 * share);

        public static double Smootherstep(double share) => share * share * share * (share * (6 * share - 15) + 10);

        public static FieldPoint Between(FieldPoint a, FieldPoint b, double share) =>
            new FieldPoint(Mix(a.X, b.X, share), Mix(a.Y, b.Y, share));

        public static double Distance(FieldPoint a, FieldPoint b) =>
            Math.Sqrt((a.X - b.X) * (a.X - b.X) + (a.Y - b.Y) * (a.Y - b.Y));

        /// <summary>How many of the sorted values are under the limit, or with orEqual are not over it.</summary>
        public static int CountBelow(double[] values, double limit, bool orEqual = false)
        {
            int low = 0;
            int high = values.Length;
            while (low < high)
            {
                int middle = (low + high) / 2;
                if (values[middle] < limit || (orEqual && values[middle] == limit))
                    low = middle + 1;
                else
                    high = middle;
            }
            return low;
        }
    }
}
