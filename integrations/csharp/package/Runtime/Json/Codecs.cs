using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace NetInput
{
    /// <summary>Chooses each type's codec. It uses reflection alone, and generates no code.</summary>
    static class Codecs
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        static readonly ConcurrentDictionary<Type, Codec> Chosen = new ConcurrentDictionary<Type, Codec>();

        // The private fields of these types differ between runtimes. A game's own converters go in front.
        static Codec[] converters =
        {
            ConvertedCodec.Of((char letter) => letter.ToString(), char.Parse),
            ConvertedCodec.Of((Guid id) => id.ToString(), Guid.Parse),
            ConvertedCodec.Of((TimeSpan span) => span.Ticks, TimeSpan.FromTicks),
            ConvertedCodec.Of((DateTime time) => time.ToString("o", Invariant), text => DateTime.Parse(text, Invariant, DateTimeStyles.RoundtripKind)),
            ConvertedCodec.Of((StringBuilder text) => text.ToString(), text => new StringBuilder(text)),
            ConvertedCodec.Of((BitArray bits) => bits.Cast<bool>().ToArray(), bits => new BitArray(bits)),
        };

        public static Codec Of(Type type) => Chosen.TryGetValue(type, out var codec) ? codec : Chosen.GetOrAdd(type, Choose(type));

        public static void Add(Codec converter)
        {
            converters = new[] { converter }.Concat(converters).ToArray();
            Chosen.Clear();
        }

        /// <summary>Writes a whole input, state or the like. A derived class is named, since it may be read as its base.</summary>
        public static void WriteRoot(JsonWriter json, object value, Codec declared = null)
        {
            if (value == null)
            {
                json.Raw("null");
                return;
            }
            var type = value.GetType();
            try { (declared ?? Of(DerivedTypes.RootOf(type))).Write(json, value); }
            catch (CannotCarryException error) when (error.Within(type.Name)) { }
        }

        public static object ReadRoot(Type type, object json)
        {
            try { return Of(type).Read(json); }
            catch (CannotCarryException error) when (error.Within(type.Name)) { throw; }
        }

        static Codec Choose(Type type)
        {
            var converter = converters.FirstOrDefault(known => known.Type.IsAssignableFrom(type));
            if (converter != null) return converter;
            if (Nullable.GetUnderlyingType(type) != null) return new NullableCodec(type);
            if (ScalarCodec.Fits(type)) return new ScalarCodec(type);
            if (type.IsArray) return new ArrayCodec(type);
            if (type == typeof(object)) return new PlainCodec();
            if (CollectionCodec.Fits(type)) return Collection(type);
            var refusal = ObjectCodec.WhyNot(type);
            return refusal == null ? new ObjectCodec(type) : (Codec)new RefusingCodec(type, refusal);
        }

        public static CollectionCodec Collection(Type type) =>
            typeof(IDictionary).IsAssignableFrom(type) || CollectionCodec.Arguments(type, typeof(IDictionary<,>)) != null
                || CollectionCodec.Arguments(type, typeof(IReadOnlyDictionary<,>)) != null
                ? new DictionaryCodec(type) : (CollectionCodec)new SequenceCodec(type);
    }
}
