using System;
using System.Collections.Generic;
using NetInput;

public static class Program
{
    const int Ticks = 600;
    const int Delay = 3;

    public static int Main(string[] arguments)
    {
        if (Server<Race, Controls>.IsDriven)
        {
            new Server<Race, Controls>("race", setup => Race.Start(NetJson.To<Setup>(setup))) { Sanitize = Race.Sanitize }.Run();
            return 0;
        }
        if (arguments.Length < 1 || arguments.Length > 2)
        {
            Console.Error.WriteLine("usage: Race LOG_OF_PLAYER_0 [LOG_OF_PLAYER_1]");
            return 2;
        }
        for (var player = 0; player < arguments.Length; player++) Play(arguments[player], player);
        return 0;
    }

    // One player's machine, which gets the other's inputs a few ticks late.
    static void Play(string path, int local)
    {
        var setup = new Setup { karts = 2, seed = 0xfeedface12345679 };
        var remote = Bot(1 - local);
        using (var log = new Log(path, "race", 60, setup, localPlayer: local))
        {
            var peer = new Peer(Race.Start(setup), log, local, Bot(local));
            for (var tick = 0; tick < Ticks + Delay; tick++)
            {
                if (tick >= Delay) peer.Receive(remote[tick - Delay]);
                if (tick < Ticks) peer.Advance();
            }
        }
    }

    // One player's input for every tick.
    static List<Controls> Bot(int seed)
    {
        var choices = new Random(seed);
        var inputs = new List<Controls> { new Controls() };
        while (inputs.Count < Ticks)
        {
            var steer = new Stick { x = (float)choices.NextDouble() - 0.5f, y = (float)choices.NextDouble() - 0.2f };
            var changed = new Controls { steer = steer, boost = choices.Next(2) == 0, gear = (Gear)choices.Next(2) };
            inputs.Add(choices.Next(10) == 0 ? changed : inputs[inputs.Count - 1]);
        }
        return inputs;
    }
}
