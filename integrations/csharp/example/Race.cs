// Karts on a straight track: a game that netinput records and replays. It has no checksum of its
// own, so netinput works one out from each state.
//
// docs/csharp.md says how to build and run it.

using System;
using NetInput;
using static NetInput.Probes;

public enum Gear { Low, High }

public struct Stick { public float x, y; }

public struct Controls { public Stick steer; public bool boost; public Gear gear; }

public struct Setup { public int karts; public ulong seed; }

public struct Kart { public float lane, distance, speed; public int boosts; }

public sealed class Race : IGame<Controls>, ISave, IResume
{
    const float Drag = 0.98f;

    Kart[] karts;
    ulong random;

    public static Race Start(Setup setup) => new Race { karts = new Kart[setup.karts], random = setup.seed };

    // Nobody reverses.
    public static Controls Sanitize(Controls sent)
    {
        sent.steer.y = Math.Max(0f, sent.steer.y);
        return sent;
    }

    public void Step(Turn<Controls> turn)
    {
        foreach (var player in turn.Players)
        {
            var input = turn.Inputs[player];
            var kart = karts[player];
            kart.speed = (kart.speed + input.steer.y * (input.gear == Gear.High ? 0.3f : 0.2f)) * Drag;
            if (input.boost && !turn.Previous[player].boost && kart.boosts > 0)
            {
                kart.speed += 2 + Roll();
                kart.boosts--;
            }
            kart.lane += input.steer.x * 0.1f;
            kart.distance += kart.speed / 60;
            karts[player] = kart;
        }
        Probe("moved", this);
        foreach (var command in turn.Commands) karts[command.player].boosts += NetJson.To<int>(command.value);
    }

    ulong Roll()
    {
        random = Probe("roll", unchecked(random * 6364136223846793005UL + 1442695040888963407UL));
        return random >> 62;
    }

    public object State() => this;

    public object Save() => new Race { karts = (Kart[])karts.Clone(), random = random };

    public void Load(object saved)
    {
        karts = (Kart[])((Race)saved).karts.Clone();
        random = ((Race)saved).random;
    }

    public void Resume(object state) => Load(NetJson.To<Race>(state));
}
