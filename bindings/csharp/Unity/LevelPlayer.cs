using System;
using System.Collections.Generic;
using UnityEngine;

namespace Warpbeat.Unity
{
    /// <summary>
    /// Plays the AudioSource beside it, and raises a level's spawns and cues in time with that. Leave the source's
    /// pitch at 1, and start and stop it only through this. It updates before the game's own scripts do.
    /// </summary>
    [RequireComponent(typeof(AudioSource))]
    [DefaultExecutionOrder(-100)]
    [AddComponentMenu("Warpbeat/Level Player")]
    public sealed class LevelPlayer : MonoBehaviour
    {
        private const double StartDelaySeconds = 0.1; // so that the sound starts exactly when it is told to
        private const double LengthToleranceSeconds = 0.1; // an MP3 decoder may add this much

        private readonly AudioClock _audioClock = new AudioClock();

        [SerializeField, Tooltip("A level's JSON, to play at the start. Leave it empty if you call Load.")]
        private TextAsset _levelFile = null;

        [SerializeField, Tooltip("The seconds from Unity's mixer to the player's ear.")]
        private float _latency = 0;

        private Playback _playback;
        private double _dspTimeAtZero;
        private bool _resumesWhenEnabled;

        public event Action<LiveObject> Spawned;

        /// <summary>Raised once for each that was spawned: at its Leave, or at Stop, Play or Load.</summary>
        public event Action<LiveObject> Left;

        public event Action<Cue> CueReached;

        /// <summary>The track has ended, and every object has left. A loop never finishes.</summary>
        public event Action Finished;

        public Level Level { get; private set; }
        public bool IsPlaying { get; private set; }

        /// <summary>The seconds of the track in this frame. It runs on from lap to lap of a loop.</summary>
        public double Clock { get; private set; }

        /// <summary>Those in flight, each with its position in this frame. Index it, since foreach would allocate.</summary>
        public IReadOnlyList<LiveObject> Objects => _playback?.Objects ?? Array.Empty<LiveObject>();

        /// <summary>The seconds from Unity's mixer to the player's ear, for a calibration screen to set.</summary>
        public float Latency
        {
            get { return _latency; }
            set { _latency = value; }
        }

        private AudioSource Source => GetComponent<AudioSource>();

        /// <summary>Stops what is playing. With no clip, the source keeps its own.</summary>
        public void Load(Level level, AudioClip clip = null)
        {
            var playback = new Playback(level);
            playback.Spawned += live => Spawned?.Invoke(live);
            playback.Left += live => Left?.Invoke(live);
            playback.CueReached += cue => CueReached?.Invoke(cue);
            Stop();
            _playback = playback;
            Level = level;
            if (clip != null)
                Source.clip = clip;
            if (Source.clip != null && Math.Abs(Source.clip.length - level.Duration) > LengthToleranceSeconds)
                Debug.LogWarning($"The clip lasts {Source.clip.length:F2} s and the level {level.Duration:F2} s. Is it the same track?", this);
        }

        /// <summary>Starts, or seeks. The objects that are in flight at that time are spawned at once.</summary>
        public void Play(double from = 0)
        {
            CheckIsReady();
            if (!(from >= 0 && (from < Level.Duration || Level.Loops)))
                throw new ArgumentOutOfRangeException(nameof(from), "It must be a time in the track.");
            Pause();
            _playback.Seek(from);
            Clock = from;
            Resume();
        }

        /// <summary>The objects stay where they are.</summary>
        public void Pause()
        {
            IsPlaying = false;
            _resumesWhenEnabled = false;
            if (Source != null) // it may be destroyed first
                Source.Stop();
        }

        public void Resume()
        {
            CheckIsReady();
            if (IsPlaying)
                return;
            AudioSource source = Source;
            double start = AudioSettings.dspTime + StartDelaySeconds;
            double intoClip = Level.Loops ? Clock % Level.Duration : Clock;
            source.loop = Level.Loops;
            source.timeSamples = Math.Min((int)Math.Round(intoClip * source.clip.frequency), source.clip.samples - 1);
            source.PlayScheduled(start);
            _dspTimeAtZero = start - Clock;
            _audioClock.Reset();
            IsPlaying = true;
        }

        /// <summary>Every object leaves, and the clock goes back to 0.</summary>
        public void Stop()
        {
            Pause();
            Clock = 0;
            _playback?.Seek(0);
        }

        private void CheckIsReady()
        {
            if (Level == null && _levelFile != null)
                Load(Level.Parse(_levelFile.bytes));
            if (Level == null)
                throw new InvalidOperationException("The LevelPlayer has no level. Call Load, or give it a Level File.");
            if (Source.clip == null)
                throw new InvalidOperationException("The LevelPlayer's AudioSource has no clip.");
        }

        private void Start()
        {
            if (_levelFile != null && Level == null)
                Play();
        }

        private void Update()
        {
            if (!IsPlaying)
                return;
            double mixed = _audioClock.Tick(AudioSettings.dspTime - _dspTimeAtZero, Time.unscaledTimeAsDouble);
            Clock = Math.Max(Clock, mixed - _latency);
            _playback.Advance(Clock);
            if (IsPlaying && !Level.Loops && Clock >= Level.Duration)
            {
                Stop();
                Finished?.Invoke();
            }
        }

        private void OnDisable()
        {
            bool wasPlaying = IsPlaying;
            Pause();
            _resumesWhenEnabled = wasPlaying;
        }

        private void OnEnable()
        {
            if (_resumesWhenEnabled)
                Resume();
        }
    }
}
