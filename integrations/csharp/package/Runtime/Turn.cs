using System;
using System.Collections.Generic;

namespace NetInput
{
    /// <summary>A one-off message beside the input, from the player in a slot.</summary>
    public struct Command
    {
        /// <summary>The sender.</summary>
        public int player;
        /// <summary>The message. Read it with <see cref="NetJson.To{T}"/>.</summary>
        public object value;
    }

    /// <summary>A one-off message beside the input, from a player with an id of the game's own.</summary>
    public struct Command<TPlayer>
    {
        /// <summary>The sender.</summary>
        public TPlayer player;
        /// <summary>The message. Read it with <see cref="NetJson.To{T}"/>.</summary>
        public object value;
    }

    /// <summary>What a game is given to run one tick, by slot. Read it; do not change it.</summary>
    public sealed class Turn<TInput>
    {
        /// <summary>The slot of the server's input, after the 64 players'.</summary>
        public const int Server = 64;

        /// <summary>The tick to run.</summary>
        public long Tick;
        /// <summary>Each slot's input. One that was never set is the type's default.</summary>
        public TInput[] Inputs;
        /// <summary>Each slot's input on the last tick.</summary>
        public TInput[] Previous;
        /// <summary>Who is in the match.</summary>
        public int[] Players = Array.Empty<int>();
        /// <summary>Who joined on this tick.</summary>
        public int[] Joined = Array.Empty<int>();
        /// <summary>Who left on this tick.</summary>
        public int[] Left = Array.Empty<int>();
        /// <summary>The tick's commands, in order.</summary>
        public Command[] Commands = Array.Empty<Command>();

        /// <summary>A turn with no players, for the game's own loop to fill.</summary>
        public Turn() : this(new TInput[Server + 1], new TInput[Server + 1]) { }

        internal Turn(TInput[] inputs, TInput[] previous)
        {
            Inputs = inputs;
            Previous = previous;
        }
    }

    /// <summary>What a game is given to run one tick, by its own ids. Read it; do not change it.</summary>
    public sealed class Turn<TPlayer, TInput>
    {
        /// <summary>The tick to run.</summary>
        public long Tick;
        /// <summary>The input of each player who is in the match.</summary>
        public Dictionary<TPlayer, TInput> Inputs = new Dictionary<TPlayer, TInput>();
        /// <summary>The last tick's inputs, for those of the players who had one.</summary>
        public Dictionary<TPlayer, TInput> Previous = new Dictionary<TPlayer, TInput>();
        /// <summary>The server's input, or the type's default.</summary>
        public TInput Server;
        /// <summary>Who is in the match, in slot order.</summary>
        public TPlayer[] Players = Array.Empty<TPlayer>();
        /// <summary>Who joined on this tick.</summary>
        public TPlayer[] Joined = Array.Empty<TPlayer>();
        /// <summary>Who left on this tick.</summary>
        public TPlayer[] Left = Array.Empty<TPlayer>();
        /// <summary>The tick's commands, in order.</summary>
        public Command<TPlayer>[] Commands = Array.Empty<Command<TPlayer>>();
    }
}
