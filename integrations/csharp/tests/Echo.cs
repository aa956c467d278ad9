using System.Linq;
using NetInput;
using static NetInput.Probes;

namespace Tests
{
    public struct EchoInput
    {
        public long whole;
        public double real;
        public bool flag;
    }

    /// <summary>The game that <c>conform</c> checks an adapter with. Its state is what it was last given.</summary>
    abstract class Echo : ISave, IResume
    {
        protected Seen seen;

        public static int Serve(string kind)
        {
            if (kind == "slots") new Server<EchoBySlot, EchoInput>("echo", Start<EchoBySlot>) { Reusable = true }.Run();
            else new Server<EchoById, object, EchoInput>("echo", Start<EchoById>) { Reusable = true, Buffers = true }.Run();
            return 0;
        }

        public abstract object State();

        public object Save() => seen;

        public void Load(object saved) => seen = (Seen)saved;

        public void Resume(object state) => seen = NetJson.To<Seen>(state);

        protected void Step(EchoInput[] inputs, object[] commands)
        {
            seen.inputs = inputs;
            seen.commands = commands;
            Probe("ticks", ++seen.ticks);
            Probe("real", inputs[0].real);
        }

        static T Start<T>(object setup, object localPlayer) where T : Echo, new() =>
            new T { seen = new Seen { setup = setup, local_player = localPlayer } };

        protected struct Seen
        {
            public long ticks;
            public EchoInput[] inputs;
            public object setup;
            public object[] commands;
            public object local_player;
            public object[] players;
        }
    }

    sealed class EchoBySlot : Echo, IGame<EchoInput>
    {
        public void Step(Turn<EchoInput> turn) =>
            Step(turn.Players.Select(player => turn.Inputs[player]).ToArray(), turn.Commands.Select(command => command.value).ToArray());

        public override object State() => new { seen.ticks, seen.inputs, seen.setup, seen.commands, seen.local_player };
    }

    sealed class EchoById : Echo, IGame<object, EchoInput>
    {
        public void Step(Turn<object, EchoInput> turn)
        {
            seen.players = turn.Players;
            Step(turn.Players.Select(player => turn.Inputs[player]).ToArray(), turn.Commands.Select(command => command.value).ToArray());
        }

        public override object State() => seen;
    }
}
