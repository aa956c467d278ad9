using System;
using System.Globalization;
using System.IO;
using System.Text;

namespace NetInput
{
    /// <summary>Builds a line of JSON in ASCII. A number is spelt as the same value in every locale and runtime.</summary>
    sealed class JsonWriter
    {
        // netinput takes 100 levels in a state, and a line of its own adds up to two.
        const int MaxDepth = 102;

        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        static readonly double[] PowersOfTen = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12 };

        byte[] bytes = new byte[64];
        int length;
        int depth;

        public JsonWriter Clear()
        {
            length = 0;
            depth = 0;
            return this;
        }

        /// <summary>An empty writer at this one's depth, for a part that is sorted or quoted before it is added.</summary>
        public JsonWriter Aside() => new JsonWriter { depth = depth };

        public JsonWriter Raw(char ascii)
        {
            Reserve(1);
            bytes[length++] = (byte)ascii;
            return this;
        }

        public JsonWriter Raw(string ascii)
        {
            Reserve(ascii.Length);
            var end = length;
            foreach (var letter in ascii) bytes[end++] = (byte)letter;
            length = end;
            return this;
        }

        public JsonWriter Open(char bracket)
        {
            if (++depth > MaxDepth)
            {
                throw new CannotCarryException(
                    "it refers to itself, or nests over 100 levels. Mark the link back [NetIgnore], or carry an id in its place");
            }
            return Raw(bracket);
        }

        /// <summary>Adds the comma that every item but a list's or an object's first needs.</summary>
        public JsonWriter Next() => bytes[length - 1] == '[' || bytes[length - 1] == '{' ? this : Raw(',');

        public void Close(char bracket)
        {
            depth--;
            Raw(bracket);
        }

        public JsonWriter Text(string text)
        {
            Raw('"');
            foreach (var letter in text)
            {
                if (letter == '"' || letter == '\\') Raw('\\').Raw(letter);
                else if (letter < ' ' || letter > '~') Raw("\\u").Raw(((int)letter).ToString("x4", Invariant));
                else Raw(letter);
            }
            return Raw('"');
        }

        public JsonWriter Integer(long value) => value < 0 ? Raw('-').Integer(unchecked((ulong)-value)) : Integer((ulong)value);

        public JsonWriter Integer(ulong value) => Digits(value, 1);

        public JsonWriter Number(double value)
        {
            if (double.IsNaN(value)) return Raw("NaN");
            if (double.IsInfinity(value)) return Raw(value > 0 ? "Infinity" : "-Infinity");
            if (value == 0) return Raw(BitConverter.DoubleToInt64Bits(value) < 0 ? "-0.0" : "0.0");
            // Mono checks the shorter "R" with its inexact parser, and so can give another number.
            return Float(value.ToString("G17", Invariant));
        }

        /// <summary>Writes 7 digits if they give the float back, and else 9. "R" differs between Mono and .NET.</summary>
        public JsonWriter Number(float value)
        {
            double size = Math.Abs(value);
            if (size == 0 || double.IsNaN(size) || double.IsInfinity(size)) return Number((double)value);
            if (value < 0) Raw('-');
            if (size < 1e-4 || size >= 1e7) return Scientific(size);
            // In this range a float times each power of ten is an exact double.
            var decimals = 0;
            while (size * PowersOfTen[decimals] < 1e6) decimals++;
            var digits = (ulong)(long)(size * PowersOfTen[decimals] + 0.5);
            if ((float)((long)digits / PowersOfTen[decimals]) != (float)size)
            {
                decimals += 2;
                digits = (ulong)(long)(size * PowersOfTen[decimals] + 0.5);
            }
            var unit = (ulong)(long)PowersOfTen[decimals];
            Integer(digits / unit).Raw('.').Digits(digits % unit, Math.Max(decimals, 1));
            while (bytes[length - 1] == '0' && bytes[length - 2] != '.') length--;
            return this;
        }

        public void WriteTo(Stream stream) => stream.Write(bytes, 0, length);

        public override string ToString() => Encoding.ASCII.GetString(bytes, 0, length);

        // The runtimes round a tie differently, so this rounds the 17 digits on which they agree.
        JsonWriter Scientific(double size)
        {
            var exact = size.ToString("E16", Invariant);
            var mantissa = decimal.Parse(exact.Substring(0, 18), Invariant);
            var exponent = exact.Substring(18);
            var brief = Math.Round(mantissa, 6, MidpointRounding.AwayFromZero).ToString(Invariant) + exponent;
            if ((float)double.Parse(brief, Invariant) == (float)size) return Raw(brief);
            return Raw(Math.Round(mantissa, 8, MidpointRounding.AwayFromZero).ToString(Invariant)).Raw(exponent);
        }

        JsonWriter Float(string text) => text.IndexOf('.') < 0 && text.IndexOf('E') < 0 ? Raw(text).Raw(".0") : Raw(text);

        JsonWriter Digits(ulong value, int atLeast)
        {
            var count = 1;
            for (var rest = value; rest >= 10; rest /= 10) count++;
            count = Math.Max(count, atLeast);
            Reserve(count);
            for (var at = length + count - 1; at >= length; at--)
            {
                bytes[at] = (byte)('0' + value % 10);
                value /= 10;
            }
            length += count;
            return this;
        }

        void Reserve(int more)
        {
            if (length + more > bytes.Length) Array.Resize(ref bytes, 2 * (length + more));
        }
    }
}
