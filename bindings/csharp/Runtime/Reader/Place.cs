using System;
using System.Collections.Generic;
using System.Linq;

namespace Warpbeat
{
    /// <summary>
    /// A value in a level's file, and the way to it. Each method throws a FormatException that says where, if the
    /// value is not what it asks for. The bounds are the C reader's, and keep every sum finite.
    /// </summary>
    internal sealed class Place
    {
        public const double Latest = 1e6; // any time, in seconds
        public const double Farthest = 1000; // any coordinate
        public const double Tolerance = 1e-6; // what rounding may leave between numbers that should be equal
        private const int MostNamed = 4096;

        private static readonly Dictionary<string, object> s_noMembers = new Dictionary<string, object>();

        private readonly object _value;
        private readonly Place _parent;
        private readonly int _index;

        public Place(object root)
        {
            _value = root;
            IsGiven = true;
        }

        private Place(object value, bool isGiven, Place parent, string key, int index)
        {
            _value = value;
            _parent = parent;
            _index = index;
            IsGiven = isGiven;
            Key = key;
        }

        public bool IsGiven { get; }

        /// <summary>Null for an item of a list.</summary>
        public string Key { get; }

        private string Where()
        {
            if (_parent == null)
                return "";
            if (Key == null)
                return $"{_parent.Where()}[{_index}]";
            return _parent._parent == null ? Key : $"{_parent.Where()}.{Key}";
        }

        public FormatException Fault(string reason) =>
            new FormatException(_parent == null ? reason : $"{Where()}: {reason}");

        private Place Given() => IsGiven ? this : throw Fault("is missing");

        /// <summary>An absent object is empty.</summary>
        public Dictionary<string, object> Members()
        {
            if (!IsGiven)
                return s_noMembers;
            return _value as Dictionary<string, object> ?? throw Fault("must be an object in { }");
        }

        /// <summary>A member that is null counts as absent.</summary>
        public Place Optional(string key)
        {
            Members().TryGetValue(key, out object value);
            return new Place(value, value != null, this, key, 0);
        }

        public Place Required(string key) => Optional(key).Given();

        public Place Item(int index)
        {
            var items = _value as List<object>;
            bool isThere = items != null && index < items.Count;
            return new Place(isThere ? items[index] : null, isThere, this, null, index).Given();
        }

        /// <summary>An absent list is empty.</summary>
        public Place[] Items(int most)
        {
            if (!IsGiven)
                return Array.Empty<Place>();
            var items = _value as List<object> ?? throw Fault("must be a list in [ ]");
            if (items.Count > most)
                throw Fault($"has more than the limit of {most} items");
            return Enumerable.Range(0, items.Count).Select(Item).ToArray();
        }

        public Dictionary<string, T> Table<T>(Func<Place, T> read)
        {
            if (Members().Count > MostNamed)
                throw Fault($"must have at most {MostNamed} entries");
            return Members().Keys.ToDictionary(name => name, name => read(Optional(name)));
        }

        public double Number(double low, double high, double fallback = 0)
        {
            if (!IsGiven)
                return fallback;
            if (_value is double number && number >= low && number <= high)
                return number;
            throw Fault(FormattableString.Invariant($"must be a number from {low} to {high}"));
        }

        public long Whole(long low, long high, long fallback = 0)
        {
            if (!IsGiven)
                return fallback;
            if (_value is double number && number >= low && number <= high && number == Math.Floor(number))
                return (long)number;
            throw Fault($"must be a whole number from {low} to {high}");
        }

        public double Time() => Number(-Latest, Latest);

        public double Coordinate() => Number(-Farthest, Farthest);

        public FieldPoint Point()
        {
            if ((_value as List<object>)?.Count != 2)
                throw Fault("must be a point, as [x, y]");
            return new FieldPoint(Item(0).Coordinate(), Item(1).Coordinate());
        }

        public string Text(string fallback = "")
        {
            if (!IsGiven)
                return fallback;
            return _value as string ?? throw Fault("must be text in quotes");
        }

        /// <summary>For a member that no game depends on: null unless it is text.</summary>
        public string TextIfAny() => _value as string;

        public bool Flag(bool fallback = false)
        {
            if (!IsGiven)
                return fallback;
            return _value as bool? ?? throw Fault("must be true or false");
        }

        /// <summary>One of an enum's names, in any case of letters. The first is the default.</summary>
        public T Choice<T>() where T : struct
        {
            if (!IsGiven)
                return default(T);
            string[] names = Enum.GetNames(typeof(T));
            string given = _value as string ?? "";
            bool isAscii = given.All(letter => letter <= 'z');
            string name = names.FirstOrDefault(each => each.Equals(given, StringComparison.OrdinalIgnoreCase));
            if (name == null || !isAscii)
                throw Fault("must be one of " + string.Join(", ", names).ToLowerInvariant());
            return (T)Enum.Parse(typeof(T), name);
        }

        /// <summary>What this names, or null if it is absent.</summary>
        public T OneOf<T>(IReadOnlyDictionary<string, T> table) where T : class
        {
            if (!IsGiven)
                return null;
            return table.TryGetValue(Text(), out T found) ? found : throw Fault($"the level has nothing called \"{_value}\"");
        }
    }
}
