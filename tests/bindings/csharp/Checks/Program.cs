// The C# side of tests/bindings/test_csharp.py. The first word names a job, and the rest are its files.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Warpbeat.Checks
{
    internal static class Program
    {
        private static void Main(string[] words)
        {
            // Players' machines have all sorts of cultures. This one has a decimal comma, and an i with no dot.
            CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("tr-TR");
            var jobs = new Dictionary<string, Action>
            {
                ["answers"] = () => Readers.PrintAnswers(words[1]),
                ["outcomes"] = () => Readers.PrintOutcomes(words[1], int.Parse(words[2], CultureInfo.InvariantCulture)),
                ["levels"] = () => Binding.CheckLevels(words[1]),
                ["analyze"] = () => Console.Write(Binding.Analyze(Binding.ReadFloats(words[1]), threads: 3)),
                ["time"] = () => Binding.PrintTime(Binding.ReadFloats(words[1]), int.Parse(words[2], CultureInfo.InvariantCulture)),
                ["failures"] = () => Binding.CheckFailures(Binding.ReadFloats(words[1])),
                ["clip"] = () => Binding.CheckClip(Binding.ReadFloats(words[1])),
                ["player"] = () => Player.Check(Level.Parse(File.ReadAllBytes(words[1]))),
                ["first-frame"] = () => Player.CheckLevelFile(File.ReadAllBytes(words[1])),
                ["allocations"] = () => Player.CheckAllocations(Level.Parse(File.ReadAllBytes(words[1]))),
            };
            jobs[words[0]]();
        }
    }

    internal static class Expect
    {
        public static void That(bool holds, string what)
        {
            if (!holds)
                throw new InvalidOperationException("It is not so that " + what);
        }

        public static void Throws<T>(Action action, string words) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                That(thrown.Message.Contains(words), $"\"{thrown.Message}\" says \"{words}\"");
                return;
            }
            That(false, $"a {typeof(T)} is thrown");
        }
    }

    /// <summary>Just enough JSON for the tests' own files.</summary>
    internal static class Json
    {
        public static object Read(string path) => JsonParser.Parse(File.ReadAllText(path));

        public static object At(this object owner, string key) =>
            ((Dictionary<string, object>)owner).TryGetValue(key, out object value) ? value : null;

        public static double Number(this object owner, string key) => (double)owner.At(key);

        public static List<object> List(this object owner, string key) => (List<object>)owner.At(key);

        public static Dictionary<string, object> Of(params object[] keysAndValues) =>
            Enumerable.Range(0, keysAndValues.Length / 2)
                .Where(i => keysAndValues[2 * i + 1] != null)
                .ToDictionary(i => (string)keysAndValues[2 * i], i => keysAndValues[2 * i + 1]);

        public static string Write(object value)
        {
            if (value is string text)
                return $"\"{text}\"";
            if (value is IReadOnlyDictionary<string, object> members)
                return "{" + string.Join(",", members.Select(pair => $"\"{pair.Key}\":{Write(pair.Value)}")) + "}";
            if (value is System.Collections.IEnumerable items)
                return "[" + string.Join(",", items.Cast<object>().Select(Write)) + "]";
            if (value is bool flag)
                return flag ? "true" : "false";
            return Convert.ToString(value, CultureInfo.InvariantCulture);
        }
    }
}
