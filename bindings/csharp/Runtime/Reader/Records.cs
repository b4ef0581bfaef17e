using System;

namespace Warpbeat
{
    /// <summary>Reads the lists of a level that are in order of time.</summary>
    internal static class Records
    {
        public const int Most = 2000000;

        /// <summary>Returns the time of each record, as read gives it.</summary>
        public static double[] Read(Place list, Func<Place, double> read, double leastGap = 0)
        {
            Place[] records = list.Items(Most);
            var times = new double[records.Length];
            for (int i = 0; i < records.Length; i++)
            {
                times[i] = read(records[i]);
                if (i > 0 && times[i] - times[i - 1] < leastGap)
                    throw records[i].Fault("must be later than the one before it");
            }
            return times;
        }
    }
}
