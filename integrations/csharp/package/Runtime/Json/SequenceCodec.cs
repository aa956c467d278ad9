using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace NetInput
{
    /// <summary>A list, a queue, a stack or a set, as a list in the order of <c>foreach</c>. Only a hash set is sorted.</summary>
    sealed class SequenceCodec : CollectionCodec
    {
        static readonly string[] WaysToAdd = { "Add", "AddLast", "Enqueue", "Push" };

        readonly Type item;
        readonly bool isHashed;

        public SequenceCodec(Type type) : base(type)
        {
            item = Arguments(type, typeof(IEnumerable<>))?[0] ?? typeof(object);
            isHashed = type.Name == "HashSet`1" || type.Name == "ImmutableHashSet`1";
        }

        protected override Type Everyday =>
            (Type.IsInterface && Type.Name.Contains("Set`") ? typeof(HashSet<>) : typeof(List<>)).MakeGenericType(item);

        // An IEnumerable<Shape> may hold a List<Circle>, whose items must still say what they are.
        public override void Write(JsonWriter json, object value)
        {
            var actual = value == null ? null : Codecs.Of(value.GetType());
            if (actual is SequenceCodec sequence && item != typeof(object)) WriteItems(json, value, sequence.isHashed);
            else if (actual is ArrayCodec && item != typeof(object)) WriteItems(json, value, false);
            else base.Write(json, value);
        }

        public override void WriteExact(JsonWriter json, object value) => WriteItems(json, value, isHashed);

        public override void Fill(object collection, object json)
        {
            var list = json as List<object> ?? throw Mismatch(json);
            var type = Type.IsInstanceOfType(collection) && !Type.IsInterface ? Type : collection.GetType();
            var add = WaysToAdd.Select(name => type.GetMethod(name, new[] { item })).FirstOrDefault(way => way != null) ?? throw CannotMake();
            type.GetMethod("Clear", Type.EmptyTypes)?.Invoke(collection, null);
            var items = Codecs.Of(item);
            for (var count = 0; count < list.Count; count++)
            {
                // A stack lists its top first.
                var at = add.Name == "Push" ? list.Count - 1 - count : count;
                try { add.Invoke(collection, new[] { items.Read(list[at]) }); }
                catch (CannotCarryException error) when (error.Within($"[{at}]")) { }
            }
        }

        void WriteItems(JsonWriter json, object collection, bool sorted)
        {
            var items = Codecs.Of(item);
            var unsorted = sorted ? new List<string>() : null;
            var at = 0;
            json.Open('[');
            foreach (var value in (IEnumerable)collection)
            {
                var target = sorted ? json.Aside() : json.Next();
                try { items.Write(target, value); }
                catch (CannotCarryException error) when (error.Within($"[{at}]")) { }
                unsorted?.Add(target.ToString());
                at++;
            }
            if (sorted) json.Raw(string.Join(",", unsorted.OrderBy(text => text.Length).ThenBy(text => text, StringComparer.Ordinal)));
            json.Close(']');
        }
    }
}
