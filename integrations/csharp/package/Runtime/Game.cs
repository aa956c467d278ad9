namespace NetInput
{
    /// <summary>A match whose players are slots from 0 to 63. The interfaces below are optional.</summary>
    public interface IGame<TInput>
    {
        /// <summary>Runs one tick.</summary>
        void Step(Turn<TInput> turn);
    }

    /// <summary>A match whose players have ids of the game's own: integers or strings.</summary>
    public interface IGame<TPlayer, TInput>
    {
        /// <summary>Runs one tick.</summary>
        void Step(Turn<TPlayer, TInput> turn);
    }

    /// <summary>A match that has a checksum.</summary>
    public interface IChecksum
    {
        /// <summary>Gives a number or a string, as the log has it.</summary>
        object Checksum();
    }

    /// <summary>A match that can show its state, so that netinput can name a field.</summary>
    public interface IState
    {
        /// <summary>Gives the state, as the log has it.</summary>
        object State();
    }

    /// <summary>The game's own way to roll back.</summary>
    public interface ISave
    {
        /// <summary>Gives a copy that later ticks do not change.</summary>
        object Save();

        /// <summary>Goes back to a copy, which may be loaded again later.</summary>
        void Load(object saved);
    }

    /// <summary>A match that can start in its middle, for a trimmed trace.</summary>
    public interface IResume : IState
    {
        /// <summary>Carries on from a state. Read it with <see cref="NetJson.To{T}"/>.</summary>
        void Resume(object state);
    }
}
