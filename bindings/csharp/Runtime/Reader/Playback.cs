using System;
using System.Collections.Generic;

namespace Warpbeat
{
    /// <summary>A spawn that is on the field. It is used again for another once it has left, so do not keep it.</summary>
    public sealed class LiveObject
    {
        internal LiveObject()
        {
        }

        public Spawn Spawn { get; internal set; }

        /// <summary>Add this to the spawn's times for the clock's. It is 0 unless the level loops.</summary>
        public double LapStart { get; internal set; }

        /// <summary>Where it is in this frame.</summary>
        public FieldPoint Position { get; internal set; }

        /// <summary>Yours, for the game's own object.</summary>
        public object Tag { get; set; }
    }

    /// <summary>
    /// Plays a level to a clock: it raises its spawns and cues, and keeps the objects that are in flight. A frame
    /// allocates nothing, unless more than 1024 are in flight at once.
    /// </summary>
    public sealed class Playback
    {
        private const int ReadyObjects = 1024;

        private readonly LevelCursor _cursor;
        private readonly List<LiveObject> _objects = new List<LiveObject>(ReadyObjects);
        private readonly Stack<LiveObject> _spares = new Stack<LiveObject>(ReadyObjects);
        private int _seeks; // by which Advance sees that a handler has called Seek

        public Playback(Level level)
        {
            _cursor = new LevelCursor(level);
            while (_spares.Count < ReadyObjects)
                _spares.Push(new LiveObject());
        }

        public event Action<LiveObject> Spawned;

        /// <summary>Raised once for each that was spawned: at its Leave, or at a seek.</summary>
        public event Action<LiveObject> Left;

        public event Action<Cue> CueReached;

        /// <summary>In the order in which they came. Index it, since foreach would allocate.</summary>
        public IReadOnlyList<LiveObject> Objects => _objects;

        /// <summary>Every object leaves. The next Advance spawns those that are in flight at that time.</summary>
        public void Seek(double time)
        {
            _seeks++;
            _cursor.Seek(time);
            while (_objects.Count > 0)
                Remove(_objects.Count - 1);
        }

        /// <summary>Call it every frame with the audio's time. In a loop, let that run on from lap to lap.</summary>
        public void Advance(double clock)
        {
            int seeks = _seeks;
            for (int i = _objects.Count - 1; i >= 0 && seeks == _seeks; i--)
                MoveOrRemove(i, clock);
            while (seeks == _seeks && _cursor.Next(clock, out Due due))
            {
                if (due.Cue != null)
                {
                    CueReached?.Invoke(due.Cue);
                    continue;
                }
                Add(due, clock);
                if (seeks == _seeks)
                    MoveOrRemove(_objects.Count - 1, clock); // in a long frame it may have left already
            }
        }

        private void Add(Due due, double clock)
        {
            LiveObject added = _spares.Count > 0 ? _spares.Pop() : new LiveObject();
            added.Spawn = due.Spawn;
            added.LapStart = due.LapStart;
            added.Position = due.Spawn.PositionAt(clock - due.LapStart);
            _objects.Add(added);
            Spawned?.Invoke(added);
        }

        private void MoveOrRemove(int index, double clock)
        {
            LiveObject live = _objects[index];
            double time = clock - live.LapStart;
            if (time > live.Spawn.Leave)
                Remove(index);
            else
                live.Position = live.Spawn.PositionAt(time);
        }

        private void Remove(int index)
        {
            LiveObject removed = _objects[index];
            _objects.RemoveAt(index);
            Left?.Invoke(removed);
            removed.Tag = null;
            _spares.Push(removed);
        }
    }
}
