using System;
using System.Collections.Generic;
using NetInput;

// Stands in for a rollback library, on one player's machine.
public sealed class Peer
{
    readonly Race race;
    readonly Log log;
    readonly int local;
    readonly List<Controls> own;
    readonly List<Controls> arrived = new List<Controls>();
    readonly Dictionary<int, object> saves = new Dictionary<int, object>();
    int nextTick;

    public Peer(Race race, Log log, int local, List<Controls> own)
    {
        this.race = race;
        this.log = log;
        this.local = local;
        this.own = own;
    }

    public void Advance() => Run(nextTick++);

    public void Receive(Controls remote)
    {
        var tick = arrived.Count;
        var guess = Sent(tick)[1 - local];
        arrived.Add(remote);
        if (!remote.Equals(guess))
        {
            race.Load(saves[tick]);
            for (var again = tick; again < nextTick; again++) Run(again);
        }
        log.Confirm(tick);
    }

    void Run(int tick)
    {
        saves[tick] = race.Save();
        var turn = new Turn<Controls> { Tick = tick, Players = new[] { 0, 1 } };
        foreach (var player in turn.Players)
        {
            turn.Inputs[player] = Race.Sanitize(Sent(tick)[player]);
            if (tick > 0) turn.Previous[player] = Race.Sanitize(Sent(tick - 1)[player]);
        }
        // Each kart is given boosts in turn.
        if (tick % 50 == 0) turn.Commands = new[] { new Command { player = tick / 50 % 2, value = 2 } };
        race.Step(turn);
        var guessed = tick < arrived.Count ? null : new[] { 1 - local };
        log.Tick(tick, Sent(tick), state: race.State(), commands: turn.Commands, guessed: guessed);
    }

    // A tick's inputs. One that has not arrived is guessed to be as the last that has.
    Dictionary<int, Controls> Sent(int tick)
    {
        var remote = arrived.Count == 0 ? new Controls() : arrived[Math.Min(tick, arrived.Count - 1)];
        return new Dictionary<int, Controls> { { local, own[tick] }, { 1 - local, remote } };
    }
}
