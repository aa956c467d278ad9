using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Serialization;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>
    /// A class or a struct, as an object of all its fields and its bases'. An auto-property's field goes by
    /// the property's name. No getter or setter is run.
    /// </summary>
    sealed class ObjectCodec : Codec
    {
        const string ItemsKey = "$items";
        const BindingFlags OwnMembers = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        // The codecs of the members are chosen at first use, since a type may hold itself.
        readonly Lazy<Member[]> members;
        readonly CollectionCodec baseCollection;
        readonly bool hasDefaultConstructor;

        public ObjectCodec(Type type) : base(type)
        {
            members = new Lazy<Member[]>(FindMembers);
            var collection = Lineage(type).FirstOrDefault(CollectionCodec.Fits);
            baseCollection = collection == null ? null : Codecs.Collection(collection);
            hasDefaultConstructor = type.IsValueType || type.GetConstructor(OwnMembers, null, Type.EmptyTypes, null) != null;
        }

        /// <summary>Why a type's fields do not stand for its value, or null if they do.</summary>
        public static string WhyNot(Type type)
        {
            if (typeof(Delegate).IsAssignableFrom(type)) return "is a delegate";
            if (type.IsPointer || type == typeof(IntPtr) || type == typeof(UIntPtr)) return "is an address";
            if (type.IsDefined(typeof(UnsafeValueTypeAttribute), false)
                || type.CustomAttributes.Any(attribute => attribute.AttributeType.Name == "InlineArrayAttribute"))
                return "is a fixed buffer, of which reflection sees only the first item";
            var closed = Lineage(type).TakeWhile(level => !CollectionCodec.Fits(level)).FirstOrDefault(level => !IsOpen(level));
            return closed == null ? null : closed == type ? "is the runtime's own" : $"derives from {closed}, which is the runtime's own";
        }

        public override void WriteExact(JsonWriter json, object value) => WriteMembers(json.Open('{'), value);

        public override void WriteDerived(JsonWriter json, object value, Type declared)
        {
            json.Open('{');
            if (DerivedTypes.CanBeNamedAs(Type) && !DerivedTypes.IsAnonymous(Type)) json.Text(TypeKey).Raw(':').Text(Type.ToString());
            WriteMembers(json, value);
        }

        /// <summary>A member that the JSON lacks keeps what the default constructor gave it.</summary>
        public override object ReadExact(object json) => ReadOver(null, json as Map ?? throw Mismatch(json));

        /// <summary>Makes a new value. A member that the JSON lacks is that of <paramref name="before"/>, if it is given.</summary>
        public object ReadOver(object before, Map map)
        {
            if (Type.IsAbstract) throw new CannotCarryException($"{Type} is abstract, and the value does not name its class");
            if (baseCollection != null && !hasDefaultConstructor)
                throw new CannotCarryException($"{Type} derives from a collection, and so needs a default constructor");
            var value = hasDefaultConstructor ? Activator.CreateInstance(Type, true) : FormatterServices.GetUninitializedObject(Type);
            foreach (var member in members.Value)
            {
                try
                {
                    if (map.TryGetValue(member.Name, out var part)) member.Field.SetValue(value, member.Codec.Read(part));
                    else if (before != null) member.Field.SetValue(value, member.Field.GetValue(before));
                }
                catch (CannotCarryException error) when (error.Within("." + member.Name)) { }
            }
            if (baseCollection != null && map.TryGetValue(ItemsKey, out var items)) baseCollection.Fill(value, items);
            return value;
        }

        protected override object ReadDerived(Map json) => ReadExact(json);

        void WriteMembers(JsonWriter json, object value)
        {
            foreach (var member in members.Value)
            {
                try { member.Codec.Write(json.Next().Raw(member.Key), member.Field.GetValue(value)); }
                catch (CannotCarryException error) when (error.Within("." + member.Name)) { }
            }
            baseCollection?.WriteExact(json.Next().Text(ItemsKey).Raw(':'), value);
            json.Close('}');
        }

        Member[] FindMembers()
        {
            var found = new List<Member>();
            foreach (var level in Lineage(Type).TakeWhile(level => !CollectionCodec.Fits(level)))
            {
                // Reflection promises no order, and tokens follow the source.
                foreach (var field in level.GetFields(OwnMembers).OrderBy(field => field.MetadataToken))
                {
                    // The compiler keeps an auto-property's value in a field called <Name>k__BackingField.
                    var name = field.Name[0] == '<' ? field.Name.Substring(1, field.Name.IndexOf('>') - 1) : field.Name;
                    if (level.GetMember(name, OwnMembers).Append(field).Any(part => part.IsDefined(typeof(NetIgnoreAttribute), false))) continue;
                    if (found.Exists(member => member.Name == name)) name = $"{level.Name}:{field.Name}";
                    var key = new JsonWriter().Text(name).Raw(':').ToString();
                    found.Add(new Member { Name = name, Key = key, Field = field, Codec = Codecs.Of(field.FieldType) });
                }
            }
            return found.ToArray();
        }

        // A type and its bases, without those that every type has.
        static IEnumerable<Type> Lineage(Type type)
        {
            for (var level = type; level != null && level != typeof(object) && level != typeof(ValueType); level = level.BaseType)
                yield return level;
        }

        // The private fields of the runtime's types are mostly caches and handles, and not their value.
        static bool IsOpen(Type type) =>
            DerivedTypes.CanBeNamedAs(type) || type.IsInterface || type == typeof(Random) || type.Name == "KeyValuePair`2"
            || type.Name.StartsWith("Tuple`", StringComparison.Ordinal)
            || type.IsValueType && type.GetFields(OwnMembers).All(field => field.IsPublic);

        sealed class Member
        {
            public string Name;
            /// <summary>The name in quotes, with its colon.</summary>
            public string Key;
            public FieldInfo Field;
            public Codec Codec;
        }
    }
}
