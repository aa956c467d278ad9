using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>Answers netinput on stdin and stdout. A game makes one of the two kinds of <c>Server</c>.</summary>
    public abstract class ServerBase<TGame, TInput>
    {
        const int Version = 1;

        static readonly Map NoEntries = new Map();

        /// <summary>Whether netinput started this process.</summary>
        public static bool IsDriven => Environment.GetEnvironmentVariable("NETINPUT_PROTOCOL") != null;

        /// <summary>A version or a commit, as the log has it.</summary>
        public string Build = "";
        /// <summary>Whether one process may run one match after another, as an engine that is slow to boot wants.</summary>
        public bool Reusable;
        /// <summary>Whether replies go out in batches, as a very fast game wants. A hang is then placed in a range of ticks.</summary>
        public bool Buffers;
        /// <summary>Gives the input that the match reads, from one as it was sent.</summary>
        public Func<TInput, TInput> Sanitize;

        readonly string name;
        readonly Func<object, object, TGame> start;
        readonly Dictionary<long, Saved> saves = new Dictionary<long, Saved>();
        TGame game;

        internal ServerBase(string name, Func<object, object, TGame> start)
        {
            this.name = name;
            this.start = start;
        }

        /// <summary>The last tick's inputs. They are replaced and never changed, so a save can share them.</summary>
        internal abstract object HeldInputs { get; set; }

        /// <summary>Answers until stdin ends. Meanwhile, what the game writes to the console goes to stderr.</summary>
        public void Run()
        {
            var console = Console.Out;
            Console.SetOut(Console.Error);
            try { Run(Console.OpenStandardInput(), Console.OpenStandardOutput()); }
            finally { Console.SetOut(console); }
        }

        void Run(Stream input, Stream output)
        {
            var replies = new BufferedStream(output, 1 << 16);
            var requests = new LineReader(input, beforeWaiting: replies.Flush);
            var reply = new JsonWriter();
            for (var line = requests.ReadLine(); line != null; line = requests.ReadLine())
            {
                var request = (Map)JsonReader.Read(line, tagged: true);
                var id = (long)request["id"];
                // An engine would log an exception and carry on, leaving netinput to wait.
                try { Answer((string)request["op"], request, Begin(reply, id)); }
                catch (Exception error) { Begin(reply, id).Raw(",\"error\":").Text(error.ToString()); }
                reply.Raw("}\n").WriteTo(replies);
                // If the game crashes or hangs, the first missing reply tells on which tick.
                if (!Buffers) replies.Flush();
            }
        }

        /// <summary>Forgets the last match's players and inputs, and takes those of a <c>start</c> request.</summary>
        internal abstract void StartPlayers(Map request);

        internal abstract void Step(TGame game, Map request);

        internal static IEnumerable<Map> Items(Map request, string key) => ((List<object>)request[key]).Cast<Map>();

        /// <summary>An object of a request, which is empty if it was left out.</summary>
        internal static Map Entries(object sent) => (Map)sent ?? NoEntries;

        /// <summary>The ids of those who joined on a step's tick, or of those who left.</summary>
        internal static IEnumerable<object> Presence(Map request, bool joined) =>
            Items(request, "presence").Where(change => (bool)change["joined"] == joined).Select(change => change["player"]);

        internal static TInput ReadInput(object sent, Func<TInput, TInput> sanitize) =>
            sanitize == null ? NetJson.To<TInput>(sent) : sanitize(NetJson.To<TInput>(sent));

        /// <summary>A new input, which is the held one with the members that a step replaces.</summary>
        internal static TInput Changed(TInput held, object members)
        {
            try { return (TInput)((ObjectCodec)Codecs.Of(typeof(TInput))).ReadOver(held, (Map)members); }
            catch (CannotCarryException error) when (error.Within(typeof(TInput).Name)) { throw; }
        }

        static JsonWriter Begin(JsonWriter reply, long id) => reply.Clear().Raw("{\"netinput\":").Integer(id);

        void Answer(string op, Map request, JsonWriter reply)
        {
            switch (op)
            {
                case "hello":
                    Codecs.WriteRoot(reply.Raw(",\"hello\":"), Hello());
                    break;
                case "start":
                    request.TryGetValue("local_player", out var localPlayer);
                    game = start(request["setup"], localPlayer);
                    StartPlayers(request);
                    saves.Clear();
                    if (request.TryGetValue("resume", out var state)) ((IResume)game).Resume(state);
                    break;
                case "step":
                    if (request.TryGetValue("probes", out var asked) && (bool)asked) StepWithProbes(request, reply);
                    else Step(game, request);
                    if (request.TryGetValue("then", out var then)) Answer((string)then, request, reply);
                    break;
                case "save":
                    saves[(long)request["save"]] = new Saved { Game = ((ISave)game).Save(), Inputs = HeldInputs };
                    break;
                case "load":
                    var saved = saves[(long)request["save"]];
                    ((ISave)game).Load(saved.Game);
                    HeldInputs = saved.Inputs;
                    break;
                case "forget":
                    saves.Remove((long)request["save"]);
                    break;
                case "checksum":
                    Codecs.WriteRoot(reply.Raw(",\"checksum\":"), ((IChecksum)game).Checksum());
                    break;
                case "state":
                case "export":
                    Codecs.WriteRoot(reply.Raw(",\"state\":"), ((IState)game).State());
                    break;
                case "sanitize":
                    Codecs.WriteRoot(reply.Raw(",\"input\":"), ReadInput(request["input"], Sanitize), Codecs.Of(typeof(TInput)));
                    break;
                default:
                    reply.Raw(",\"unsupported\":true");
                    break;
            }
        }

        void StepWithProbes(Map request, JsonWriter reply) =>
            reply.Raw(",\"probes\":").Raw(Probes.During(() => Step(game, request)));

        Map Hello()
        {
            var can = new List<string> { "probes" };
            if (typeof(IChecksum).IsAssignableFrom(typeof(TGame))) can.Add("checksum");
            if (typeof(IState).IsAssignableFrom(typeof(TGame))) can.Add("state");
            if (typeof(ISave).IsAssignableFrom(typeof(TGame))) can.Add("save");
            if (typeof(IResume).IsAssignableFrom(typeof(TGame))) can.Add("resume");
            if (Sanitize != null) can.Add("sanitize");
            if (Codecs.Of(typeof(TInput)) is ObjectCodec) can.Add("changes");
            // Mono's double.Parse is sometimes one bit out, so floats are asked for as their bits.
            return new Map
            {
                { "version", Version }, { "game", name }, { "build", Build }, { "reusable", Reusable },
                { "buffers", Buffers }, { "can", can }, { "numbers", "tagged" },
            };
        }

        struct Saved
        {
            public object Game;
            public object Inputs;
        }
    }
}
