// Records a C# game for netinput, and lets netinput drive it. Copy this one file.
//
// Log writes the file that `netinput-replay import` reads. Server answers
// `netinput-replay TRACE --headless --exec COMMAND`. It is C# 7 on .NET Standard 2.0, with no packages.
// Inputs, set-ups and states are your own types: their public fields are what travels.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>A match. The interfaces below it are optional.</summary>
    public interface IGame<TInput> { void Step(Turn<TInput> turn); }

    /// <summary>Gives a number or a string, as the log has it.</summary>
    public interface IChecksum { object Checksum(); }

    /// <summary>Gives the state, as the log has it.</summary>
    public interface IState { object State(); }

    /// <summary>The game's own way to roll back.</summary>
    public interface ISave { object Save(); void Load(object saved); }

    /// <summary>Carries on from a state, for a trimmed trace. Read it with Json.To.</summary>
    public interface IResume : IState { void Resume(object state); }

    /// <summary>A one-off message beside the input. Read its value with Json.To.</summary>
    public struct Command { public int player; public object value; }

    /// <summary>What a game is given to run one tick.</summary>
    public sealed class Turn<TInput>
    {
        /// <summary>The slot after the 64 players'.</summary>
        public const int Server = 64;

        public long Tick;
        /// <summary>Each slot's input, on this tick and the last. One that was never set is default(TInput).</summary>
        public TInput[] Inputs = new TInput[Server + 1], Previous = new TInput[Server + 1];
        public int[] Players = { }, Joined = { }, Left = { };
        public Command[] Commands = { };
    }

    /// <summary>A match as JSON Lines. Each line is flushed, so a crash loses at most one.</summary>
    public sealed class Log : IDisposable
    {
        readonly TextWriter file;

        /// <summary>Starts a log. An existing file is not replaced.</summary>
        public Log(string path, string game, double tickRate, object setup = null, string build = null, int? localPlayer = null)
        {
            file = Json.Lines(new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read));
            Write(new Map
            {
                { "game", game }, { "tick_rate", tickRate }, { "setup", setup }, { "build", build },
                { "local_player", localPlayer },
            });
        }

        /// <summary>Adds a confirmed tick: its inputs as they were sent, and the checksum or state after it.</summary>
        public void Tick<TInput>(long tick, IDictionary<int, TInput> inputs, object checksum = null, object state = null,
            int[] join = null, int[] leave = null, Command[] commands = null)
        {
            Write(new Map
            {
                { "tick", tick }, { "inputs", inputs.ToDictionary(p => p.Key, p => p.Value) }, { "join", join },
                { "leave", leave }, { "commands", commands }, { "checksum", checksum }, { "state", state },
            });
        }

        public void Dispose() => file.Dispose();

        void Write(Map line) => file.WriteLine(Json.Write(line.Where(p => p.Value != null).ToDictionary(p => p.Key, p => p.Value)));
    }

    /// <summary>Answers netinput on stdin and stdout.</summary>
    public sealed class Server<TGame, TInput> where TGame : IGame<TInput>
    {
        const int Version = 1;

        /// <summary>Whether netinput started this process.</summary>
        public static bool IsDriven => Environment.GetEnvironmentVariable("NETINPUT_PROTOCOL") != null;

        public string Build = "";
        /// <summary>Whether one process may run one match after another, as an engine that is slow to boot wants.</summary>
        public bool Reusable;
        /// <summary>Gives the input that the match reads, from one as it was sent.</summary>
        public Func<TInput, TInput> Sanitize;

        readonly string name;
        readonly Func<object, TGame> start;
        readonly Dictionary<long, KeyValuePair<object, TInput[]>> saves = new Dictionary<long, KeyValuePair<object, TInput[]>>();
        TGame game;
        TInput[] inputs;
        int[] players = { };

        /// <summary>`start` begins a match from its set-up, which it reads with Json.To.</summary>
        public Server(string name, Func<object, TGame> start)
        {
            this.name = name;
            this.start = start;
        }

        /// <summary>Answers until stdin ends.</summary>
        public void Run()
        {
            var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
            // Every reply is flushed: if the game crashes or hangs, the first missing one tells on which tick.
            var replies = Json.Lines(Console.OpenStandardOutput());
            for (string line; (line = requests.ReadLine()) != null;)
            {
                var request = (Map)Json.Read(line);
                var reply = new Map { { "netinput", request["id"] } };
                // An engine would log an exception and carry on, leaving netinput to wait.
                try { Answer((string)request["op"], request, reply); }
                catch (Exception error) { reply["error"] = error.ToString(); }
                replies.WriteLine(Json.Write(reply));
            }
        }

        void Answer(string op, Map request, Map reply)
        {
            switch (op)
            {
                case "hello": reply["hello"] = Hello(); break;
                case "start":
                    game = start(request["setup"]);
                    inputs = Over(new TInput[Turn<TInput>.Server + 1], request, null);
                    saves.Clear();
                    if (request.ContainsKey("resume")) ((IResume)game).Resume(request["resume"]);
                    break;
                case "step":
                    Step(request);
                    if (request.ContainsKey("then")) Answer((string)request["then"], request, reply);
                    break;
                case "save": saves[(long)request["save"]] = new KeyValuePair<object, TInput[]>(((ISave)game).Save(), inputs); break;
                case "load":
                    ((ISave)game).Load(saves[(long)request["save"]].Key);
                    inputs = saves[(long)request["save"]].Value;
                    break;
                case "forget": saves.Remove((long)request["save"]); break;
                case "checksum": reply["checksum"] = ((IChecksum)game).Checksum(); break;
                case "state": case "export": reply["state"] = ((IState)game).State(); break;
                case "sanitize": reply["input"] = Sanitize(Json.To<TInput>(request["input"])); break;
                default: reply["unsupported"] = true; break;
            }
        }

        Map Hello()
        {
            var optional = new Dictionary<string, Type>
            {
                { "checksum", typeof(IChecksum) }, { "state", typeof(IState) }, { "save", typeof(ISave) }, { "resume", typeof(IResume) },
            };
            var can = optional.Where(p => p.Value.IsAssignableFrom(typeof(TGame))).Select(p => p.Key).ToList();
            if (Sanitize != null) can.Add("sanitize");
            return new Map { { "version", Version }, { "game", name }, { "build", Build }, { "reusable", Reusable }, { "can", can } };
        }

        void Step(Map request)
        {
            var previous = inputs;
            inputs = Over(previous, request, Sanitize);
            if (request.ContainsKey("players")) players = Json.To<int[]>(request["players"]);
            var presence = Items(request, "presence");
            game.Step(new Turn<TInput>
            {
                Tick = (long)request["tick"], Inputs = inputs, Previous = previous, Players = players,
                Joined = presence.Where(p => (bool)p["joined"]).Select(p => Json.To<int>(p["player"])).ToArray(),
                Left = presence.Where(p => !(bool)p["joined"]).Select(p => Json.To<int>(p["player"])).ToArray(),
                Commands = Items(request, "commands").Select(Json.To<Command>).ToArray(),
            });
        }

        static IEnumerable<Map> Items(Map request, string key) =>
            request.ContainsKey(key) ? ((List<object>)request[key]).Cast<Map>() : Enumerable.Empty<Map>();

        static TInput[] Over(TInput[] held, Map request, Func<TInput, TInput> sanitize)
        {
            if (!request.ContainsKey("inputs")) return held;
            var next = (TInput[])held.Clone();
            foreach (var sent in (Map)request["inputs"])
            {
                var input = Json.To<TInput>(sent.Value);
                next[sent.Key == "server" ? Turn<TInput>.Server : int.Parse(sent.Key)] = sanitize == null ? input : sanitize(input);
            }
            return next;
        }
    }

    /// <summary>JSON that keeps every float and 64-bit integer exact, in any locale.</summary>
    public static class Json
    {
        static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

        /// <summary>Turns what Read gave into one of your types.</summary>
        public static T To<T>(object value) => (T)To(typeof(T), value);

        public static string Write(object value)
        {
            if (value == null) return "null";
            if (value is bool) return (bool)value ? "true" : "false";
            if (value is float) return Number((float)value, ((float)value).ToString("R", Plain), read => (float)read == (float)value);
            if (value is double) return Number((double)value, ((double)value).ToString("R", Plain), read => read == (double)value);
            var map = value as IDictionary;
            if (map != null) return Members(map.Keys.Cast<object>(), key => Convert.ToString(key, Plain), key => map[key]);
            if (value is string || value is char || value is Enum)
                return "\"" + string.Concat(value.ToString().Select(c => c < ' ' || c == '"' || c == '\\' ? $"\\u{(int)c:x4}" : c.ToString())) + "\"";
            if (value is IEnumerable items) return "[" + string.Join(",", items.Cast<object>().Select(Write)) + "]";
            if (value is IConvertible number) return number.ToString(Plain);
            var fields = Fields(value.GetType());
            // A state that came out as {} would pass every check.
            if (fields.Length == 0) throw new NotSupportedException(value.GetType() + " has no public fields to write");
            return Members(fields, field => field.Name, field => field.GetValue(value));
        }

        /// <summary>Gives null, a bool, long, ulong, double or string, a List of object or a Dictionary by string.</summary>
        public static object Read(string text)
        {
            var at = 0;
            return Read(text, ref at);
        }

        internal static TextWriter Lines(Stream stream) =>
            new StreamWriter(stream, new UTF8Encoding(false), 1 << 16) { AutoFlush = true, NewLine = "\n" };

        static FieldInfo[] Fields(Type type) => type.GetFields(BindingFlags.Public | BindingFlags.Instance);

        static string Members<T>(IEnumerable<T> members, Func<T, string> name, Func<T, object> value) =>
            "{" + string.Join(",", members.Select(member => Write(name(member)) + ":" + Write(value(member)))) + "}";

        static string Number(double value, string brief, Func<double, bool> isSame)
        {
            if (double.IsNaN(value)) return "\"NaN\"";
            if (double.IsInfinity(value)) return value > 0 ? "\"inf\"" : "\"-inf\"";
            if (value == 0) return 1 / value < 0 ? "-0.0" : "0.0";
            var text = isSame(double.Parse(brief, Plain)) ? brief : value.ToString("G17", Plain);
            return text.IndexOfAny(new[] { '.', 'E' }) < 0 ? text + ".0" : text;
        }

        static object To(Type type, object value)
        {
            type = Nullable.GetUnderlyingType(type) ?? type;
            if (value == null || type.IsInstanceOfType(value)) return value;
            if (type.IsEnum) return Enum.Parse(type, Convert.ToString(value, Plain));
            if (value is List<object> items)
            {
                var array = Array.CreateInstance(type.GetElementType() ?? type.GetGenericArguments()[0], items.Count);
                for (var i = 0; i < items.Count; i++) array.SetValue(To(array.GetType().GetElementType(), items[i]), i);
                return type.IsAssignableFrom(array.GetType()) ? array : Activator.CreateInstance(type, array);
            }
            if (value is Map map)
            {
                var made = Activator.CreateInstance(type, true);
                var parts = type.GetGenericArguments();
                if (made is IDictionary dictionary)
                    foreach (var entry in map) dictionary[To(parts[0], entry.Key)] = To(parts[1], entry.Value);
                foreach (var field in Fields(type).Where(field => map.ContainsKey(field.Name)))
                    field.SetValue(made, To(field.FieldType, map[field.Name]));
                return made;
            }
            return Convert.ChangeType(value is string word ? word.Replace("inf", "Infinity") : value, type, Plain);
        }

        // It reads only what netinput writes, which has no white space.
        static object Read(string text, ref int at)
        {
            var first = at++;
            switch (text[first])
            {
                case '{':
                    var map = new Map();
                    while (More(text, ref at, '}'))
                    {
                        var key = (string)Read(text, ref at);
                        at++;
                        map[key] = Read(text, ref at);
                    }
                    return map;
                case '[':
                    var items = new List<object>();
                    while (More(text, ref at, ']')) items.Add(Read(text, ref at));
                    return items;
                case '"':
                    while (text[at] != '"') at += text[at] == '\\' ? 2 : 1;
                    return System.Text.RegularExpressions.Regex.Unescape(text.Substring(first + 1, at++ - first - 1));
            }
            while (at < text.Length && ",]}".IndexOf(text[at]) < 0) at++;
            var word = text.Substring(first, at - first);
            if (word == "null") return null;
            if (word == "true" || word == "false") return word == "true";
            if (long.TryParse(word, NumberStyles.AllowLeadingSign, Plain, out var signed)) return signed;
            if (ulong.TryParse(word, NumberStyles.None, Plain, out var unsigned)) return unsigned;
            return word == "-0.0" ? BitConverter.Int64BitsToDouble(long.MinValue) : double.Parse(word, Plain);
        }

        static bool More(string text, ref int at, char close)
        {
            var next = text[at];
            if (next == close || next == ',') at++;
            return next != close;
        }
    }
}
