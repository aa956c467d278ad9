using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Collections.Specialized;
using System.Linq;
using Godot;
using NetInput;

namespace Godot
{
    /// <summary>Godot has a class of this name, which a name of the adapter's must not hide or clash with.</summary>
    static class Json
    {
        public const string Owner = "Godot";
    }
}

namespace Tests
{
    /// <summary>Laid out as Unity's is, with private fields behind properties.</summary>
    struct Vector2Int
    {
        readonly int m_X;
        readonly int m_Y;

        public Vector2Int(int x, int y)
        {
            m_X = x;
            m_Y = y;
        }

        public int x => m_X;
        public int y => m_Y;
        public Vector2Int Negated => new Vector2Int(-x, -y);
    }

    struct Fixed
    {
        public Fixed(long raw) { Raw = raw; }
        public long Raw { get; }
    }

    interface IShape { }

    abstract class Shape : IShape
    {
        readonly int id = 1;
        public int Id => id;
    }

    sealed class Circle : Shape
    {
        readonly int id;
        public Circle(int id) { this.id = id; }
        public int OwnId => id;
    }

    sealed class Dot : Shape { }

    sealed class Handle : Shape
    {
        public string Name;
    }

    sealed class Scene
    {
        public Shape main;
        public IShape other;
        public IEnumerable<Shape> rest;
    }

    sealed class Hand : List<int>
    {
        public int limit;
    }

    sealed class Ring : IEnumerable<int>
    {
        public int[] items;
        public int head;
        public IEnumerator<int> GetEnumerator() => items.Skip(head).GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    sealed class Unit
    {
        [NetIgnore] public Action redraw;
        [NetIgnore] public event Action Died;
        [NetIgnore] public string Label { get; set; } = "new";
        [NonSerialized] public int stun;
        public int Health { get; private set; }

        public void Kill()
        {
            Health = -1;
            Died?.Invoke();
        }
    }

    static class TypeTests
    {
        public static void PrivateFieldsAndPropertiesAreCarried()
        {
            Check.Equal(-4, Check.Carried("{'m_X':3,'m_Y':-4}", new Vector2Int(3, -4)).y);
            Check.Equal(1L << 60, Check.Carried("{'Raw':1152921504606846976}", new Fixed(1L << 60)).Raw);
            Check.Equal("{\"a\":1,\"b\":[null]}", NetJson.Write(new { a = 1, b = new int?[] { null } }));
        }

        public static void OnlyWhatIsMarkedIsLeftOut()
        {
            var unit = new Unit { redraw = Console.WriteLine, Label = "old", stun = 2 };
            unit.Kill();
            Check.Equal("new", Check.Carried("{'stun':2,'Health':-1}", unit).Label);
        }

        public static void SequencesKeepTheirOrder()
        {
            Check.Equal(3, Check.Carried("[3,2,1]", new Stack<int>(new[] { 1, 2, 3 })).Pop());
            Check.Equal(1, Check.Carried("[1,2,3]", new Queue<int>(new[] { 1, 2, 3 })).Dequeue());
            Check.Carried("[2,1]", new LinkedList<int>(new[] { 2, 1 }));
            Check.Carried("[2,1]", new ReadOnlyCollection<int>(new[] { 2, 1 }));
            Check.Carried<IReadOnlyList<int>>("[2,1]", new[] { 2, 1 });
            Check.Carried("[2,'a']", new ArrayList { 2, "a" });
            Check.Carried(@"[{'\'7\'':1},{'7':2}]", new OrderedDictionary { { "7", 1 }, { (object)7, 2 } });
        }

        public static void AHashSetsOrderDoesNotCount()
        {
            Check.Carried("[2,9,10]", new HashSet<int> { 10, 2, 9 });
            Check.Carried<ISet<int>>("[2,9,10]", new HashSet<int> { 9, 10, 2 });
        }

        public static void ArraysHaveAnyShape()
        {
            Check.Equal(4, Check.Carried("[[1,2,3],[4,5,6]]", new[,] { { 1, 2, 3 }, { 4, 5, 6 } })[1, 0]);
            Check.Carried("[[1],null,[]]", new[] { new[] { 1 }, null, Array.Empty<int>() });
            Check.Refused("unequal length", () => NetJson.To<int[,]>(NetJson.Read("[[1],[2,3]]")));
        }

        public static void AnyKeyIsItsOwnName()
        {
            var tiles = new Dictionary<Vector2Int, int> { { new Vector2Int(0, 1), 5 }, { new Vector2Int(1, 0), 6 } };
            Check.Equal(6, Check.Carried(@"{'{\'m_X\':0,\'m_Y\':1}':5,'{\'m_X\':1,\'m_Y\':0}':6}", tiles)[new Vector2Int(1, 0)]);
            Check.Carried("{'-1':'Monday'}", new SortedDictionary<int, DayOfWeek> { { -1, DayOfWeek.Monday } });
            Check.Carried("{'$type':1,'7':2}", new Dictionary<string, int> { { "$type", 1 }, { "7", 2 } });
        }

        public static void ADerivedClassKeepsItsNameAndAllItsFields()
        {
            var scene = new Scene { main = new Circle(7), other = new Dot(), rest = new List<Dot> { new Dot() } };
            var copy = Check.Carried(
                "{'main':{'$type':'Tests.Circle','id':7,'Shape:id':1},'other':{'$type':'Tests.Dot','id':1},'rest':[{'$type':'Tests.Dot','id':1}]}",
                scene);
            Check.Equal(7, ((Circle)copy.main).OwnId);
            Check.Equal(typeof(Dot), Check.Carried<Shape>("{'$type':'Tests.Dot','id':1}", new Dot()).GetType());
        }

        public static void AGamesOwnCollectionKeepsWhatForeachHides()
        {
            Check.Carried("{'items':[1,2],'head':1}", new Ring { items = new[] { 1, 2 }, head = 1 });
            var hand = new Hand { limit = 5 };
            hand.Add(8);
            Check.Carried("{'limit':5,'$items':[8]}", hand);
        }

        public static void TheRuntimesPlainTypesAreCarried()
        {
            Check.Carried("{'Item1':'x','Item2':10}", ValueTuple.Create('x', TimeSpan.FromTicks(10)));
            Check.Carried("{'key':1,'value':2}", new KeyValuePair<int, int>(1, 2));
            Check.Carried("'2020-01-02T03:04:05.0000000Z'", new DateTime(2020, 1, 2, 3, 4, 5, DateTimeKind.Utc));
            Check.Carried("'00000000-0000-0000-0000-000000000000'", Guid.Empty);
            Check.Carried("[true,false]", new BitArray(new[] { true, false }));
        }

        public static void ARandomGeneratorCarriesOnWhereItWas()
        {
            var random = new Random(5);
            random.Next();
            var copy = NetJson.To<Random>(NetJson.Read(NetJson.Write(random)));
            Check.Equal(random.Next(), copy.Next());
        }

        public static void AConverterStandsInForAType()
        {
            NetJson.AddConverter((Handle handle) => handle.Name, name => new Handle { Name = name });
            Check.Carried("{'a':['b',null]}", new Dictionary<Handle, Handle[]> { { new Handle { Name = "a" }, new[] { new Handle { Name = "b" }, null } } });
            Check.Carried("[{'$type':'Tests.Handle','$value':'c'}]", new Shape[] { new Handle { Name = "c" } });
            Check.Carried("{'$type':'Tests.Handle','$value':'d'}", new Handle { Name = "d" });
        }

        public static void GodotsJsonIsStillGodots() => Check.Equal("Godot", Json.Owner);
    }
}
