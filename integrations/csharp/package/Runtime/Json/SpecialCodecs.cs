using System;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>A value type that may be null.</summary>
    sealed class NullableCodec : Codec
    {
        readonly Codec inner;

        public NullableCodec(Type type) : base(type)
        {
            inner = Codecs.Of(Nullable.GetUnderlyingType(type));
        }

        public override object Read(object json) => json == null ? null : inner.Read(json);

        public override void WriteExact(JsonWriter json, object value) => inner.WriteExact(json, value);

        public override object ReadExact(object json) => inner.ReadExact(json);
    }

    /// <summary>What is declared as <c>object</c> is written as its own type, and comes back as plain JSON.</summary>
    sealed class PlainCodec : Codec
    {
        public PlainCodec() : base(typeof(object)) { }

        public override void WriteExact(JsonWriter json, object value) => json.Raw("{}");

        public override object ReadExact(object json) => json;
    }

    /// <summary>A type, with those that derive from it, that is carried as another.</summary>
    sealed class ConvertedCodec : Codec
    {
        readonly Type plain;
        readonly Func<object, object> write;
        readonly Func<object, object> read;

        ConvertedCodec(Type type, Type plain, Func<object, object> write, Func<object, object> read) : base(type)
        {
            this.plain = plain;
            this.write = write;
            this.read = read;
        }

        public static Codec Of<T, TPlain>(Func<T, TPlain> write, Func<TPlain, T> read)
        {
            if (typeof(T).IsAssignableFrom(typeof(TPlain)))
                throw new ArgumentException($"a converter for {typeof(T)} must give another type", nameof(write));
            Func<object, object> readBoxed = value => read((TPlain)value);
            return new ConvertedCodec(typeof(T), typeof(TPlain), value => write((T)value), read == null ? null : readBoxed);
        }

        public override bool IsText => Codecs.Of(plain).IsText;

        public override void Write(JsonWriter json, object value)
        {
            if (value == null) json.Raw("null");
            else WriteExact(json, value);
        }

        public override object Read(object json)
        {
            if (json == null && !Type.IsValueType) return null;
            return json is Map map && map.ContainsKey(ValueKey) && map.ContainsKey(TypeKey) ? ReadDerived(map) : ReadExact(json);
        }

        public override void WriteExact(JsonWriter json, object value) => Codecs.Of(plain).Write(json, write(value));

        public override object ReadExact(object json)
        {
            if (read == null) throw new CannotCarryException($"the converter for {Type} has no function to read with");
            return read(Codecs.Of(plain).Read(json));
        }
    }

    /// <summary>A type that cannot be carried. A null is refused too, so that the first tick already says so.</summary>
    sealed class RefusingCodec : Codec
    {
        readonly string reason;

        public RefusingCodec(Type type, string reason) : base(type)
        {
            this.reason = reason;
        }

        public override void Write(JsonWriter json, object value) => throw Refusal();

        public override void WriteExact(JsonWriter json, object value) => throw Refusal();

        public override object ReadExact(object json) => throw Refusal();

        protected override object ReadDerived(Map json) => throw Refusal();

        CannotCarryException Refusal() => new CannotCarryException(
            $"{Type} {reason}. Mark the member [NetIgnore], or call NetJson.AddConverter for its type or the one that holds it");
    }
}
