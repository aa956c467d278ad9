using System;
using System.Collections;
using System.Collections.Generic;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>
    /// A dictionary, as an object. A key that is not a string is its JSON. The order of an object's keys
    /// does not count, so an OrderedDictionary is a list of pairs.
    /// </summary>
    sealed class DictionaryCodec : CollectionCodec
    {
        readonly Type[] keyAndValue;
        readonly bool isOrdered;

        public DictionaryCodec(Type type) : base(type)
        {
            keyAndValue = Arguments(type, typeof(IDictionary<,>)) ?? Arguments(type, typeof(IReadOnlyDictionary<,>))
                ?? new[] { typeof(object), typeof(object) };
            isOrdered = type.Name.Contains("OrderedDictionary");
        }

        protected override Type Everyday => typeof(Dictionary<,>).MakeGenericType(keyAndValue);

        public override void WriteExact(JsonWriter json, object value)
        {
            var dictionary = value as IDictionary ?? throw new CannotCarryException($"{Type} is no IDictionary. Call NetJson.AddConverter for it");
            var keys = Codecs.Of(keyAndValue[0]);
            var values = Codecs.Of(keyAndValue[1]);
            var names = new HashSet<string>();
            json.Open(isOrdered ? '[' : '{');
            for (var entries = dictionary.GetEnumerator(); entries.MoveNext();)
            {
                var key = json.Aside();
                try
                {
                    keys.WriteKey(key, entries.Key);
                    var name = key.ToString();
                    if (!names.Add(name)) throw new CannotCarryException("two keys are written alike. Carry each as an id, with NetJson.AddConverter");
                    json.Next();
                    if (isOrdered) json.Open('{');
                    values.Write(json.Raw(name).Raw(':'), entries.Value);
                    if (isOrdered) json.Close('}');
                }
                catch (CannotCarryException error) when (error.Within($"[{key}]")) { }
            }
            json.Close(isOrdered ? ']' : '}');
        }

        public override void Fill(object collection, object json)
        {
            var dictionary = collection as IDictionary ?? throw CannotMake();
            var keys = Codecs.Of(keyAndValue[0]);
            var values = Codecs.Of(keyAndValue[1]);
            dictionary.Clear();
            foreach (var part in json as List<object> ?? new List<object> { json })
            {
                foreach (var entry in part as Map ?? throw Mismatch(json))
                {
                    try { dictionary[keys.ReadKey(entry.Key)] = values.Read(entry.Value); }
                    catch (CannotCarryException error) when (error.Within($"[{entry.Key}]")) { }
                }
            }
        }
    }
}
