using System;

namespace NetInput
{
    /// <summary>
    /// Turns your types into JSON and back, with every field, public or not, and every number exact.
    /// What it cannot carry is a <see cref="CannotCarryException"/>.
    /// </summary>
    public static class NetJson
    {
        /// <summary>Turns what netinput or <see cref="Read"/> gave into one of your types.</summary>
        public static T To<T>(object value) => value is T ? (T)value : (T)Codecs.ReadRoot(typeof(T), value);

        /// <summary>A value as a log would have it.</summary>
        public static string Write(object value)
        {
            var json = new JsonWriter();
            Codecs.WriteRoot(json, value);
            return json.ToString();
        }

        /// <summary>Gives null, a bool, long, ulong, double or string, a List of object or a Dictionary by string.</summary>
        public static object Read(string text) => JsonReader.Read(text, tagged: false);

        /// <summary>
        /// Carries each <typeparamref name="T"/> as a <typeparamref name="TPlain"/>, such as a unit as its id.
        /// Call it before the log opens and before the server runs. Leave out <paramref name="read"/> for a
        /// type that is in no input, set-up, command or resumed state.
        /// </summary>
        public static void AddConverter<T, TPlain>(Func<T, TPlain> write, Func<TPlain, T> read = null) =>
            Codecs.Add(ConvertedCodec.Of(write, read));
    }

    /// <summary>Leaves a field, an auto-property or an event out of inputs and states.</summary>
    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property | AttributeTargets.Event)]
    public sealed class NetIgnoreAttribute : Attribute { }
}
