using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace NetInput
{
    /// <summary>
    /// Finds the class that a value names. Anyone can write a trace, so a name only ever chooses among
    /// the classes that derive from one of the game's own, and never one of the runtime's.
    /// </summary>
    static class DerivedTypes
    {
        static readonly ConcurrentDictionary<Type, ILookup<string, Type>> ByBase = new ConcurrentDictionary<Type, ILookup<string, Type>>();
        static readonly ConcurrentDictionary<Type, Type> Roots = new ConcurrentDictionary<Type, Type>();

        public static bool IsRuntimes(Type type) => type.IsArray || (type.Namespace + ".").StartsWith("System.", StringComparison.Ordinal);

        /// <summary>Whether the compiler made the type, as it does for <c>new { }</c> and <c>yield</c>.</summary>
        public static bool IsAnonymous(Type type) => type.Name[0] == '<';

        /// <summary>Whether a value that is declared as this type may name its own.</summary>
        public static bool CanBeNamedAs(Type declared) => !IsRuntimes(declared) || declared.DeclaringType == typeof(Random);

        /// <summary>The furthest of the game's own classes that this one derives from, or else itself.</summary>
        public static Type RootOf(Type type) =>
            Roots.GetOrAdd(type, own => own.BaseType == null || IsRuntimes(own.BaseType) ? own : RootOf(own.BaseType));

        public static Type Find(Type declared, string name)
        {
            if (name == declared.ToString()) return declared;
            if (!CanBeNamedAs(declared))
                throw new CannotCarryException($"a {name} is not read where {declared} is declared. Declare a class or an interface of your own");
            var found = ByBase.GetOrAdd(declared, Scan)[name].ToArray();
            if (found.Length == 1) return found[0];
            throw new CannotCarryException(
                $"{found.Length} classes that derive from {declared} are called {name}. A generic one needs a converter for its base");
        }

        static ILookup<string, Type> Scan(Type declared) =>
            AppDomain.CurrentDomain.GetAssemblies().SelectMany(LoadedTypes)
                .Where(type => declared.IsAssignableFrom(type) && CanBeNamedAs(type)).ToLookup(type => type.ToString());

        static IEnumerable<Type> LoadedTypes(Assembly assembly)
        {
            try { return assembly.GetTypes(); }
            catch (ReflectionTypeLoadException partly) { return partly.Types.Where(type => type != null); }
        }
    }
}
