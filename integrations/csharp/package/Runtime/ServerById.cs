using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>Lets netinput drive a game whose players have ids of its own: integers or strings.</summary>
    public sealed class Server<TGame, TPlayer, TInput> : ServerBase<TGame, TInput> where TGame : IGame<TPlayer, TInput>
    {
        // JSON's keys are strings, so inputs are kept under the text of each id.
        Dictionary<string, TInput> inputs;
        TPlayer[] players;
        string[] keys;

        /// <summary><paramref name="start"/> begins a match from its set-up, which it reads with <see cref="NetJson.To{T}"/>.</summary>
        public Server(string name, Func<object, TGame> start) : base(name, (setup, localPlayer) => start(setup)) { }

        /// <summary><paramref name="start"/> is also given the player whose machine the run stands for, or null.</summary>
        public Server(string name, Func<object, object, TGame> start) : base(name, start) { }

        internal override object HeldInputs
        {
            get => inputs;
            set => inputs = (Dictionary<string, TInput>)value;
        }

        internal override void StartPlayers(Map request)
        {
            inputs = new Dictionary<string, TInput>();
            players = Array.Empty<TPlayer>();
            Take(request, null);
        }

        internal override void Step(TGame game, Map request)
        {
            var previous = inputs;
            Take(request, Sanitize);
            var turn = new Turn<TPlayer, TInput> { Tick = (long)request["tick"], Players = players };
            inputs.TryGetValue("server", out turn.Server);
            for (var at = 0; at < players.Length; at++)
            {
                turn.Inputs[players[at]] = inputs[keys[at]];
                if (previous.TryGetValue(keys[at], out var last)) turn.Previous[players[at]] = last;
            }
            if (request.ContainsKey("presence"))
            {
                turn.Joined = Presence(request, true).Select(NetJson.To<TPlayer>).ToArray();
                turn.Left = Presence(request, false).Select(NetJson.To<TPlayer>).ToArray();
            }
            if (request.ContainsKey("commands"))
            {
                turn.Commands = Items(request, "commands")
                    .Select(sent => new Command<TPlayer> { player = NetJson.To<TPlayer>(sent["player"]), value = sent["value"] })
                    .ToArray();
            }
            game.Step(turn);
        }

        void Take(Map request, Func<TInput, TInput> sanitize)
        {
            if (request.TryGetValue("players", out var ids))
            {
                players = NetJson.To<TPlayer[]>(ids);
                keys = ((List<object>)ids).Select(id => Convert.ToString(id, CultureInfo.InvariantCulture)).ToArray();
            }
            if (request.TryGetValue("inputs", out var whole) | request.TryGetValue("changes", out var changes))
                inputs = new Dictionary<string, TInput>(inputs);
            foreach (var sent in Entries(whole)) inputs[sent.Key] = ReadInput(sent.Value, sanitize);
            foreach (var sent in Entries(changes)) inputs[sent.Key] = Changed(inputs[sent.Key], sent.Value);
        }
    }
}
