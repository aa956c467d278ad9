using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace NetInput
{
    /// <summary>A match as JSON Lines. Each line is flushed, so a crash loses at most one. Use it from one thread.</summary>
    public sealed class Log : IDisposable
    {
        readonly JsonWriter line = new JsonWriter();
        readonly FileStream file;
        readonly List<string> probes;

        /// <summary>Starts a log. An existing file is not replaced.</summary>
        /// <param name="path">The file to make.</param>
        /// <param name="game">The game's name.</param>
        /// <param name="tickRate">Ticks a second.</param>
        /// <param name="setup">Whatever a match starts from, such as its seed and its map.</param>
        /// <param name="build">A version or a commit.</param>
        /// <param name="localPlayer">The slot or the id of the player whose machine this is.</param>
        /// <param name="players">The players' own ids, in slot order.</param>
        /// <param name="probes">Whether each tick keeps the probes since the tick before.</param>
        public Log(string path, string game, double tickRate, object setup = null, string build = null,
            object localPlayer = null, IEnumerable players = null, bool probes = false)
        {
            line.Raw("{\"game\":").Text(game).Raw(",\"tick_rate\":").Number(tickRate);
            Member("setup", setup);
            Member("build", build);
            Member("local_player", localPlayer);
            Member("players", players?.Cast<object>().ToArray());
            file = new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read, bufferSize: 1);
            EndLine();
            if (probes) this.probes = Probes.ListenForLog();
        }

        /// <summary>
        /// Adds a tick that has just run: its inputs as they were sent, and the checksum or state after it.
        /// With rollback, call it for every run of every tick, say whose inputs were guessed, and
        /// <see cref="Confirm"/> the ticks that are final.
        /// </summary>
        public void Tick<TInput>(long tick, IDictionary<int, TInput> inputs, object checksum = null, object state = null,
            int[] join = null, int[] leave = null, Command[] commands = null, int[] guessed = null, object server = null)
        {
            var sent = commands?.Select(command => new Command<int> { player = command.player, value = command.value });
            Tick<int, TInput>(tick, inputs, checksum, state, join, leave, sent?.ToArray(), guessed, server);
        }

        /// <summary>Adds a tick of a game whose players have ids of its own.</summary>
        public void Tick<TPlayer, TInput>(long tick, IDictionary<TPlayer, TInput> inputs, object checksum = null,
            object state = null, TPlayer[] join = null, TPlayer[] leave = null, Command<TPlayer>[] commands = null,
            TPlayer[] guessed = null, object server = null)
        {
            var runProbes = Probes.TakeRun(probes);
            line.Clear().Raw("{\"tick\":").Integer(tick);
            Inputs(inputs, server);
            if (guessed?.Length > 0) Member("guessed", guessed);
            if (join?.Length > 0) Member("join", join);
            if (leave?.Length > 0) Member("leave", leave);
            if (commands?.Length > 0) Commands(commands);
            Member("checksum", checksum);
            Member("state", state);
            if (runProbes != null) line.Raw(",\"probes\":").Raw(runProbes);
            EndLine();
        }

        /// <summary>No tick up to this one will run again. Call it after the rollback that corrects them.</summary>
        public void Confirm(long tick)
        {
            line.Clear().Raw("{\"confirm\":").Integer(tick);
            EndLine();
        }

        /// <summary>The game found that it disagrees with a peer about the state after this tick.</summary>
        public void Desync(long tick)
        {
            line.Clear().Raw("{\"desync\":").Integer(tick);
            EndLine();
        }

        /// <summary>Marks the last tick with a note.</summary>
        public void Note(string text)
        {
            line.Clear().Raw("{\"note\":").Text(text);
            EndLine();
        }

        /// <summary>Closes the file, and stops keeping probes.</summary>
        public void Dispose()
        {
            Probes.Stop(probes);
            file.Dispose();
        }

        void Inputs<TPlayer, TInput>(IDictionary<TPlayer, TInput> inputs, object server)
        {
            var ids = Codecs.Of(typeof(TPlayer));
            var codec = Codecs.Of(typeof(TInput));
            line.Raw(",\"inputs\":").Open('{');
            foreach (var input in inputs)
            {
                ids.WriteKey(line.Next(), input.Key);
                Codecs.WriteRoot(line.Raw(':'), input.Value, codec);
            }
            if (server != null) Codecs.WriteRoot(line.Next().Raw("\"server\":"), server, codec);
            line.Close('}');
        }

        void Commands<TPlayer>(Command<TPlayer>[] commands)
        {
            line.Raw(",\"commands\":").Open('[');
            foreach (var command in commands)
            {
                Codecs.WriteRoot(line.Next().Raw("{\"player\":"), command.player);
                Codecs.WriteRoot(line.Raw(",\"value\":"), command.value);
                line.Raw('}');
            }
            line.Close(']');
        }

        void Member(string key, object value)
        {
            if (value != null) Codecs.WriteRoot(line.Raw(',').Text(key).Raw(':'), value);
        }

        void EndLine()
        {
            line.Raw("}\n").WriteTo(file);
            file.Flush();
        }
    }
}
