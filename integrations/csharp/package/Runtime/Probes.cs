using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;

namespace NetInput
{
    /// <summary>Marks places inside a tick. Two runs part at their first probe that differs.</summary>
    public static class Probes
    {
        // Each probe's JSON goes to every log that keeps probes, and to a step that asked for them.
        static readonly List<string> ForStep = new List<string>();
        static readonly List<List<string>> Listeners = new List<List<string>>();
        static readonly Dictionary<string, string> ShortPaths = new Dictionary<string, string>();
        static bool anyListener;

        /// <summary>
        /// Marks this line with a value, and returns the value. It does nothing unless netinput asked for
        /// this tick's probes, or a <see cref="Log"/> that keeps them is open. A helper, such as a random
        /// generator, can pass on its own caller's file and line.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static T Probe<T>(string name, T value, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (anyListener) Keep(name, value, file, line);
            return value;
        }

        /// <summary>Starts to keep probes for a log, which hands the list to <see cref="Stop"/> when it closes.</summary>
        internal static List<string> ListenForLog() => Listen(new List<string>());

        /// <summary>Runs a step, and gives its probes as a JSON list.</summary>
        internal static string During(Action step)
        {
            Listen(ForStep).Clear();
            try { step(); }
            finally { Stop(ForStep); }
            return AsJson(ForStep);
        }

        /// <summary>
        /// Gives the probes of a run that has just ended, as a JSON list, or null to a log that keeps none.
        /// They are taken from any other peer's log in this process too.
        /// </summary>
        internal static string TakeRun(List<string> probes)
        {
            if (!anyListener) return null;
            lock (Listeners)
            {
                var json = probes == null ? null : AsJson(probes);
                foreach (var listener in Listeners)
                    if (listener != ForStep) listener.Clear();
                return json;
            }
        }

        internal static void Stop(List<string> probes)
        {
            lock (Listeners)
            {
                Listeners.Remove(probes);
                anyListener = Listeners.Count > 0;
            }
        }

        static List<string> Listen(List<string> probes)
        {
            lock (Listeners)
            {
                Listeners.Add(probes);
                anyListener = true;
                return probes;
            }
        }

        static string AsJson(List<string> probes) => "[" + string.Join(",", probes) + "]";

        static void Keep(string name, object value, string file, int line)
        {
            lock (Listeners)
            {
                var json = new JsonWriter();
                json.Raw("{\"name\":").Text(name).Raw(",\"file\":").Text(ShortPath(file));
                json.Raw(",\"line\":").Integer(line).Raw(",\"value\":");
                Codecs.WriteRoot(json, value);
                var text = json.Raw('}').ToString();
                foreach (var listener in Listeners) listener.Add(text);
            }
        }

        // A file's path below the working directory, or else its name, so that no log names a home folder.
        // The game may have been compiled on another system, so both separators count.
        static string ShortPath(string file)
        {
            if (ShortPaths.TryGetValue(file, out var known)) return known;
            var path = file.Replace('\\', '/');
            var folder = Directory.GetCurrentDirectory().Replace('\\', '/').TrimEnd('/') + "/";
            var isBelow = folder.Length > 1 && path.StartsWith(folder, StringComparison.Ordinal);
            ShortPaths[file] = path.Substring(isBelow ? folder.Length : path.LastIndexOf('/') + 1);
            return ShortPaths[file];
        }
    }
}
