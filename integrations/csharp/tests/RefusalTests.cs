using System;
using System.Collections.Generic;
using System.IO;
using NetInput;

namespace Tests
{
    sealed class Holder<T>
    {
        public T held;
    }

    sealed class Node
    {
        public Node parent;
    }

    unsafe struct Packed
    {
        public fixed int cells[4];
    }

    static class RefusalTests
    {
        public static void WhatHasNoValueIsRefusedByItsPath()
        {
            var world = new Holder<List<Holder<Action>>> { held = new List<Holder<Action>> { null, new Holder<Action>() } };
            Check.Refused(".held[1].held: System.Action is a delegate", () => NetJson.Write(world));
            Check.Refused(".held: System.IntPtr is an address", () => NetJson.Write(new Holder<IntPtr>()));
            Check.Refused("is the runtime's own", () => NetJson.Write(new Holder<object> { held = Stream.Null }));
            Check.Refused("Packed.cells: ", () => NetJson.Write(new Packed()));
        }

        public static void ACycleIsRefusedByItsPath()
        {
            var node = new Node();
            node.parent = node;
            Check.Refused("Node.parent.parent", () => NetJson.Write(node));
        }

        public static void TwoKeysThatLookAlikeAreRefused() =>
            Check.Refused("two keys", () => NetJson.Write(new Dictionary<Node, int> { { new Node(), 1 }, { new Node(), 2 } }));

        public static void AValueCanNameOnlyAClassThatDerivesFromTheGamesOwn()
        {
            var node = NetJson.Read("{\"held\":{\"$type\":\"Tests.Node\"}}");
            Check.Refused("0 classes that derive from Tests.Shape", () => NetJson.To<Holder<Shape>>(node));
            Check.Refused("is not read where System.Object is declared", () => NetJson.To<Holder<object>>(node));
            Check.Refused("is not read where System.IDisposable is declared", () => NetJson.To<Holder<IDisposable>>(node));
        }
    }
}
