// The party workload of docs/performance.md: four players whose sticks turn on half the ticks, and a
// hundred bodies. `Party SEED TICKS` steps and hashes alone, and with a LOG it also records. Each
// prints the seconds that its loop took, and its last checksum. Driven by netinput, it replays.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;
using NetInput;

public struct Float2 { public float x, y; }

public struct Input { public Float2 move, aim; public bool jump, fire; public byte slot; }

public struct Body { public float x, y, vx, vy, spin; }

public sealed class Party : IGame<Input>, IChecksum
{
    const int Players = 4;
    const float Dt = 1f / 60;

    readonly Body[] bodies = new Body[100];

    public Party()
    {
        for (var n = 0; n < bodies.Length; n++)
            bodies[n] = new Body { x = n * 7 % 190 - 95, y = n * 13 % 190 - 95, vx = n % 9 * 5 - 21, vy = n % 7 * 6 - 17 };
    }

    public void Step(Turn<Input> turn)
    {
        foreach (var player in turn.Players)
        {
            ref var body = ref bodies[player];
            var input = turn.Inputs[player];
            body.vx = (body.vx + input.move.x + input.aim.x * 0.25f) * 0.99f;
            body.vy = (body.vy + input.move.y + input.aim.y * 0.25f + (input.jump ? 1 : 0)) * 0.99f;
            body.spin += input.fire ? input.slot : 0;
        }
        foreach (ref var body in bodies.AsSpan())
        {
            body.x += body.vx * Dt;
            body.y += body.vy * Dt;
            body.spin += Dt;
            if (Math.Abs(body.x) > 100) body.vx = -Math.Sign(body.x) * Math.Abs(body.vx);
            if (Math.Abs(body.y) > 100) body.vy = -Math.Sign(body.y) * Math.Abs(body.vy);
        }
    }

    // FNV-1a over every float's bits, a float at a time.
    public object Checksum()
    {
        var hash = 14695981039346656037UL;
        foreach (var bits in MemoryMarshal.Cast<Body, uint>(bodies)) hash = unchecked((hash ^ bits) * 1099511628211UL);
        return hash;
    }

    public static void Main(string[] arguments)
    {
        if (Server<Party, Input>.IsDriven)
        {
            new Server<Party, Input>("party", setup => new Party()) { Buffers = true }.Run();
            return;
        }
        var inputs = Inputs(Number(arguments[0]), Number(arguments[1]));
        var party = new Party();
        var turn = new Turn<Input> { Players = new[] { 0, 1, 2, 3 } };
        var sent = new Dictionary<int, Input>();
        var clock = Stopwatch.StartNew();
        using (var log = arguments.Length > 2 ? new Log(arguments[2], "party", 60) : null)
        {
            for (; turn.Tick < inputs.Length / Players; turn.Tick++)
            {
                Array.Copy(inputs, turn.Tick * Players, turn.Inputs, 0, Players);
                party.Step(turn);
                var checksum = party.Checksum();
                if (log == null) continue;
                foreach (var player in turn.Players) sent[player] = turn.Inputs[player];
                log.Tick(turn.Tick, sent, checksum);
            }
        }
        Console.WriteLine(FormattableString.Invariant($"{clock.Elapsed.TotalSeconds} {party.Checksum()}"));
    }

    // Each tick's inputs, a player after another.
    static Input[] Inputs(int seed, int ticks)
    {
        var random = new Random(seed);
        var inputs = new Input[ticks * Players];
        var angles = new double[Players];
        for (var at = 0; at < inputs.Length; at++)
        {
            var input = at < Players ? new Input() : inputs[at - Players];
            if (random.NextDouble() < 0.04) input.move.x = random.Next(-1, 2);
            if (random.NextDouble() < 0.03) input.move.y = random.Next(-1, 2);
            input.jump ^= random.NextDouble() < (input.jump ? 0.15 : 0.015);
            input.fire ^= random.NextDouble() < (input.fire ? 0.12 : 0.03);
            if (random.NextDouble() < 0.002) input.slot = (byte)random.Next(4);
            if (random.NextDouble() < 0.5)
            {
                var angle = angles[at % Players] += (random.NextDouble() - 0.5) * 0.2;
                input.aim = new Float2 { x = StickAxis(Math.Cos(angle)), y = StickAxis(Math.Sin(angle)) };
            }
            inputs[at] = input;
        }
        return inputs;
    }

    static int Number(string text) => unchecked((int)ulong.Parse(text, CultureInfo.InvariantCulture));

    static float StickAxis(double value) => (float)Math.Round(value * 32767) / 32767;
}
