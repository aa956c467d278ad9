using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>Lets netinput drive a game whose players are slots from 0 to 63.</summary>
    public sealed class Server<TGame, TInput> : ServerBase<TGame, TInput> where TGame : IGame<TInput>
    {
        TInput[] inputs;
        int[] players;

        /// <summary><paramref name="start"/> begins a match from its set-up, which it reads with <see cref="NetJson.To{T}"/>.</summary>
        public Server(string name, Func<object, TGame> start) : base(name, (setup, localPlayer) => start(setup)) { }

        /// <summary><paramref name="start"/> is also given the player whose machine the run stands for, or null.</summary>
        public Server(string name, Func<object, object, TGame> start) : base(name, start) { }

        internal override object HeldInputs
        {
            get => inputs;
            set => inputs = (TInput[])value;
        }

        internal override void StartPlayers(Map request)
        {
            inputs = new TInput[Turn<TInput>.Server + 1];
            players = Array.Empty<int>();
            Take(request, null);
        }

        internal override void Step(TGame game, Map request)
        {
            var previous = inputs;
            Take(request, Sanitize);
            var turn = new Turn<TInput>(inputs, previous) { Tick = (long)request["tick"], Players = players };
            if (request.ContainsKey("presence"))
            {
                turn.Joined = Presence(request, true).Select(Slot).ToArray();
                turn.Left = Presence(request, false).Select(Slot).ToArray();
            }
            if (request.ContainsKey("commands"))
            {
                turn.Commands = Items(request, "commands")
                    .Select(sent => new Command { player = Slot(sent["player"]), value = sent["value"] }).ToArray();
            }
            game.Step(turn);
        }

        void Take(Map request, Func<TInput, TInput> sanitize)
        {
            if (request.TryGetValue("players", out var ids)) players = ((List<object>)ids).Select(Slot).ToArray();
            if (request.TryGetValue("inputs", out var whole) | request.TryGetValue("changes", out var changes))
                inputs = (TInput[])inputs.Clone();
            foreach (var sent in Entries(whole))
                inputs[sent.Key == "server" ? Turn<TInput>.Server : Slot(sent.Key)] = ReadInput(sent.Value, sanitize);
            foreach (var sent in Entries(changes)) inputs[Slot(sent.Key)] = Changed(inputs[Slot(sent.Key)], sent.Value);
        }

        static int Slot(object id)
        {
            var text = id as string ?? Convert.ToString(id, CultureInfo.InvariantCulture);
            if (int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out var slot) && slot < Turn<TInput>.Server)
                return slot;
            throw new NotSupportedException(
                $"the player {text} is not a slot from 0 to 63: serve a game with its own ids by Server<TGame, TPlayer, TInput>");
        }
    }
}
