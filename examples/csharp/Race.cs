// Karts on a straight track: a game that netinput records and replays. It has no checksum of its
// own, so netinput works one out from each state.
//
//   mcs Race.cs NetInput.cs
//   mono Race.exe match.jsonl
//   netinput-replay import match.jsonl -o match.ron.zst
//   netinput-replay match.ron.zst --headless --exec "mono Race.exe"

using System;
using System.Collections.Generic;
using NetInput;

public enum Gear { Low, High }

public struct Stick { public float x, y; }

public struct Controls { public Stick steer; public bool boost; public Gear gear; }

public struct Setup { public int karts; public ulong seed; }

public struct Kart { public float lane, distance, speed; public int boosts; }

public sealed class Race : IGame<Controls>, ISave, IResume
{
    const float Drag = 0.98f;

    public Kart[] karts;
    public ulong random;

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
                random = unchecked(random * 6364136223846793005UL + 1442695040888963407UL);
                kart.speed += 2 + (random >> 62);
                kart.boosts--;
            }
            kart.lane += input.steer.x * 0.1f;
            kart.distance += kart.speed / 60;
            karts[player] = kart;
        }
        foreach (var command in turn.Commands) karts[command.player].boosts += Json.To<int>(command.value);
    }

    public object State() => this;

    public object Save() => new Race { karts = (Kart[])karts.Clone(), random = random };

    public void Load(object saved)
    {
        karts = (Kart[])((Race)saved).karts.Clone();
        random = ((Race)saved).random;
    }

    public void Resume(object state) => Load(Json.To<Race>(state));
}

public static class Program
{
    public static int Main(string[] arguments)
    {
        if (Server<Race, Controls>.IsDriven)
            new Server<Race, Controls>("race", setup => Race.Start(Json.To<Setup>(setup))) { Sanitize = Race.Sanitize }.Run();
        else if (arguments.Length == 1)
            Play(arguments[0]);
        else
        {
            Console.Error.WriteLine("usage: Race LOG");
            return 2;
        }
        return 0;
    }

    // Stands in for the game's own loop, with two bots for players.
    static void Play(string path)
    {
        var bots = new Random(7);
        var setup = new Setup { karts = 2, seed = 0xfeedface12345679 };
        var race = Race.Start(setup);
        var sent = new Dictionary<int, Controls> { { 0, new Controls() }, { 1, new Controls() } };
        var turn = new Turn<Controls> { Players = new[] { 0, 1 } };
        using (var log = new Log(path, "race", 60, setup))
        {
            for (; turn.Tick < 600; turn.Tick++)
            {
                turn.Previous = (Controls[])turn.Inputs.Clone();
                foreach (var player in turn.Players)
                {
                    if (bots.Next(10) == 0)
                    {
                        var steer = new Stick { x = (float)bots.NextDouble() - 0.5f, y = (float)bots.NextDouble() - 0.2f };
                        sent[player] = new Controls { steer = steer, boost = bots.Next(2) == 0, gear = (Gear)bots.Next(2) };
                    }
                    turn.Inputs[player] = Race.Sanitize(sent[player]);
                }
                turn.Commands = turn.Tick % 100 == 0 ? new[] { new Command { player = 1, value = 2 } } : new Command[0];
                race.Step(turn);
                log.Tick(turn.Tick, sent, state: race.State(), commands: turn.Commands);
            }
        }
    }
}
