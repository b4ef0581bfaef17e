// A stand-in for the little of Unity that the package uses, since Unity itself cannot be had in CI. The tests set its
// clocks and read its AudioSource. It shows that the component's own logic is right, and nothing of how Unity behaves.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
    }

    public class MonoBehaviour : Object
    {
        private readonly AudioSource _source = new AudioSource();

        public T GetComponent<T>() where T : class => _source as T;
    }

    public sealed class TextAsset : Object
    {
        public byte[] bytes { get; set; }
    }

    public sealed class AudioClip : Object
    {
        /// <summary>Null for a clip that is streamed.</summary>
        public float[] Data { get; set; }

        public int samples { get; set; }
        public int channels { get; set; }
        public int frequency { get; set; }
        public float length => (float)samples / frequency;

        public bool GetData(float[] data, int offsetSamples)
        {
            Data?.CopyTo(data, offsetSamples);
            return Data != null;
        }
    }

    public sealed class AudioSource : Object
    {
        /// <summary>Null while it is stopped.</summary>
        public double? StartsAt { get; private set; }

        public AudioClip clip { get; set; }
        public bool loop { get; set; }
        public int timeSamples { get; set; }

        public void PlayScheduled(double time) => StartsAt = time;

        public void Stop() => StartsAt = null;
    }

    public static class AudioSettings
    {
        public static double dspTime { get; set; }
    }

    public static class Time
    {
        public static double unscaledTimeAsDouble { get; set; }
    }

    public static class Debug
    {
        public static List<string> Warnings { get; } = new List<string>();

        public static void LogWarning(object message, Object context) => Warnings.Add((string)message);
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }
}
