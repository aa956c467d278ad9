using System;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>How the values of one type are written as JSON, and made again from what <see cref="JsonReader"/> gives.</summary>
    abstract class Codec
    {
        /// <summary>The key that names a value's class, where that is not the declared one.</summary>
        public const string TypeKey = "$type";
        /// <summary>The key beside it, for a class that is not written as its fields.</summary>
        public const string ValueKey = "$value";

        public readonly Type Type;
        readonly bool isSealed;

        protected Codec(Type type)
        {
            Type = type;
            isSealed = type.IsSealed;
        }

        /// <summary>Whether every value is written as a string, which then serves as an object's key as it is.</summary>
        public virtual bool IsText => false;

        /// <summary>Writes a value that is declared as this type, and so may be null or of a derived one.</summary>
        public virtual void Write(JsonWriter json, object value)
        {
            if (value == null) json.Raw("null");
            else if (isSealed || value.GetType() == Type) WriteExact(json, value);
            else Codecs.Of(value.GetType()).WriteDerived(json, value, Type);
        }

        /// <summary>Makes a value that is declared as this type.</summary>
        public virtual object Read(object json)
        {
            if (json == null) return Type.IsValueType ? throw Mismatch(null) : (object)null;
            if (!(json is Map map) || !map.TryGetValue(TypeKey, out var name)) return ReadExact(json);
            return Codecs.Of(DerivedTypes.Find(Type, name as string)).ReadDerived(map);
        }

        public void WriteKey(JsonWriter json, object key)
        {
            if (IsText)
            {
                Write(json, key);
                return;
            }
            var text = json.Aside();
            Write(text, key);
            json.Text(text.ToString());
        }

        public object ReadKey(string key) => Read(IsText ? key : JsonReader.Read(key, tagged: false));

        /// <summary>Writes a value of this very type, which is declared as another.</summary>
        public virtual void WriteDerived(JsonWriter json, object value, Type declared)
        {
            if (!DerivedTypes.CanBeNamedAs(declared))
            {
                WriteExact(json, value);
                return;
            }
            json.Open('{').Text(TypeKey).Raw(':').Text(value.GetType().ToString()).Raw(',').Text(ValueKey).Raw(':');
            WriteExact(json, value);
            json.Close('}');
        }

        /// <summary>Makes a value of this very type from what <see cref="WriteDerived"/> wrote.</summary>
        protected virtual object ReadDerived(Map json) => json.TryGetValue(ValueKey, out var value) ? ReadExact(value) : throw Mismatch(json);

        public abstract void WriteExact(JsonWriter json, object value);

        public abstract object ReadExact(object json);

        protected CannotCarryException Mismatch(object json)
        {
            var given = json is Map ? "an object" : json is System.Collections.IList ? "a list" : NetJson.Write(json);
            return new CannotCarryException($"{given} does not fit {Type}");
        }
    }
}
