using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace NetInput
{
    /// <summary>Reads JSON, with bare NaN and infinities, into plain values.</summary>
    sealed class JsonReader
    {
        const int MaxDepth = 200;

        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        readonly string text;
        readonly bool tagged;
        int at;

        JsonReader(string text, bool tagged)
        {
            this.text = text;
            this.tagged = tagged;
        }

        /// <summary>With <paramref name="tagged"/>, a string that starts with <c>#</c> is one of the protocol's exact numbers.</summary>
        public static object Read(string text, bool tagged)
        {
            var reader = new JsonReader(text, tagged);
            var value = reader.Value(0);
            reader.SkipSpace();
            if (reader.at < text.Length) throw reader.Expected("the end");
            return value;
        }

        object Value(int depth)
        {
            if (depth > MaxDepth) throw Expected($"at most {MaxDepth} levels");
            if (Take('"')) return tagged && at < text.Length && text[at] == '#' ? RestOfTagged() : RestOfString();
            if (Take('{')) return RestOfObject(depth);
            return Take('[') ? RestOfList(depth) : Word();
        }

        Map RestOfObject(int depth)
        {
            var map = new Map();
            if (Take('}')) return map;
            do
            {
                Need('"');
                var key = RestOfString();
                Need(':');
                map[key] = Value(depth + 1);
            } while (Take(','));
            Need('}');
            return map;
        }

        List<object> RestOfList(int depth)
        {
            var items = new List<object>();
            if (Take(']')) return items;
            do items.Add(Value(depth + 1));
            while (Take(','));
            Need(']');
            return items;
        }

        string RestOfString()
        {
            StringBuilder unescaped = null;
            while (true)
            {
                var first = at;
                while (at < text.Length && text[at] != '"' && text[at] != '\\') at++;
                if (at == text.Length) throw Expected("a closing quote");
                var plain = text.Substring(first, at - first);
                if (text[at++] == '"') return unescaped == null ? plain : unescaped.Append(plain).ToString();
                unescaped = (unescaped ?? new StringBuilder()).Append(plain).Append(Escaped());
            }
        }

        char Escaped()
        {
            var known = at < text.Length ? "\"\\/bfnrt".IndexOf(text[at]) : -1;
            if (known >= 0)
            {
                at++;
                return "\"\\/\b\f\n\r\t"[known];
            }
            if (at + 5 > text.Length || text[at] != 'u') throw Expected("an escape");
            at += 5;
            return (char)ushort.Parse(text.Substring(at - 4, 4), NumberStyles.AllowHexSpecifier, Invariant);
        }

        object Word()
        {
            var first = at;
            while (at < text.Length && text[at] > ' ' && text[at] != ',' && text[at] != ']' && text[at] != '}') at++;
            var word = text.Substring(first, at - first);
            switch (word)
            {
                case "null": return null;
                case "true": return true;
                case "false": return false;
                default: return Number(word) ?? throw Expected("a value");
            }
        }

        // A name in a request is not tagged, and may start with # too.
        object RestOfTagged()
        {
            if (TakeFloatBits(out var bits)) return BitConverter.Int64BitsToDouble(bits);
            var tag = RestOfString();
            if (tag.StartsWith("#i", StringComparison.Ordinal)) return Number(tag.Substring(2)) ?? tag;
            return tag.StartsWith("#s", StringComparison.Ordinal) ? tag.Substring(2) : tag;
        }

        // Most of a request is floats, so they are read in place: #f, 16 hex digits and the closing quote.
        bool TakeFloatBits(out long bits)
        {
            bits = 0;
            var quote = at + 18;
            if (quote >= text.Length || text[at + 1] != 'f' || text[quote] != '"') return false;
            for (var place = at + 2; place < quote; place++)
            {
                var letter = text[place];
                if (letter >= '0' && letter <= '9') bits = bits << 4 | (uint)(letter - '0');
                else if (letter >= 'a' && letter <= 'f') bits = bits << 4 | (uint)(letter - 'a' + 10);
                else return false;
            }
            at = quote + 1;
            return true;
        }

        static object Number(string word)
        {
            if (long.TryParse(word, NumberStyles.AllowLeadingSign, Invariant, out var signed)) return signed;
            if (ulong.TryParse(word, NumberStyles.None, Invariant, out var unsigned)) return unsigned;
            if (!double.TryParse(word, NumberStyles.Float, Invariant, out var real)) return null;
            // Mono drops the sign of a zero.
            return real == 0 && word[0] == '-' ? BitConverter.Int64BitsToDouble(long.MinValue) : real;
        }

        void SkipSpace()
        {
            while (at < text.Length && text[at] <= ' ') at++;
        }

        bool Take(char wanted)
        {
            SkipSpace();
            if (at == text.Length || text[at] != wanted) return false;
            at++;
            return true;
        }

        void Need(char wanted)
        {
            if (!Take(wanted)) throw Expected($"`{wanted}`");
        }

        FormatException Expected(string what) => new FormatException($"expected {what} at character {at} of the JSON");
    }
}
