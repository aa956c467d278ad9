using System;
using System.Collections;
using System.Linq;

namespace NetInput
{
    /// <summary>One of the runtime's collections, which is carried as its items. A game's own is carried as its fields.</summary>
    abstract class CollectionCodec : Codec
    {
        protected CollectionCodec(Type type) : base(type) { }

        public static bool Fits(Type type) =>
            typeof(IEnumerable).IsAssignableFrom(type) && (DerivedTypes.IsRuntimes(type) || DerivedTypes.IsAnonymous(type));

        /// <summary>The type arguments with which a type is or implements a generic interface, or null.</summary>
        public static Type[] Arguments(Type type, Type genericInterface) =>
            new[] { type }.Concat(type.GetInterfaces())
                .FirstOrDefault(face => face.IsGenericType && face.GetGenericTypeDefinition() == genericInterface)?.GetGenericArguments();

        /// <summary>The everyday collection with the same items, such as a List.</summary>
        protected abstract Type Everyday { get; }

        /// <summary>Replaces a collection's items.</summary>
        public abstract void Fill(object collection, object json);

        // A key of a dictionary may be "$type".
        public override object Read(object json) => json == null ? base.Read(null) : ReadExact(json);

        /// <summary>Makes the type by its constructor, which takes either nothing or the everyday collection.</summary>
        public override object ReadExact(object json)
        {
            var isMadeEmpty = Type.GetConstructor(Type.EmptyTypes) != null;
            var collection = Activator.CreateInstance(isMadeEmpty ? Type : Everyday);
            Fill(collection, json);
            if (Type.IsInstanceOfType(collection)) return collection;
            return Type.GetConstructor(new[] { Everyday })?.Invoke(new[] { collection }) ?? throw CannotMake();
        }

        protected CannotCarryException CannotMake() =>
            new CannotCarryException($"{Type} cannot be made from its items. Call NetJson.AddConverter for it");
    }
}
