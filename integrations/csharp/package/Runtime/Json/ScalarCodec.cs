using System;
using System.Globalization;
using System.Reflection;

namespace NetInput
{
    /// <summary>Bools, numbers and strings. An enum is its name, and a decimal or a BigInteger its digits in a string.</summary>
    sealed class ScalarCodec : Codec
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        // An enum and a BigInteger have the code Object here.
        readonly TypeCode code;

        public ScalarCodec(Type type) : base(type)
        {
            code = type.IsEnum ? TypeCode.Object : Type.GetTypeCode(type);
        }

        // BigInteger goes by name, so that a game need not reference its assembly.
        public static bool Fits(Type type) =>
            Type.GetTypeCode(type) >= TypeCode.Boolean || type.FullName == "System.Numerics.BigInteger";

        public override bool IsText => code == TypeCode.String || code == TypeCode.Decimal || code == TypeCode.Object;

        public override void WriteExact(JsonWriter json, object value)
        {
            if (code == TypeCode.Single) json.Number((float)value);
            else if (code == TypeCode.Boolean) json.Raw((bool)value ? "true" : "false");
            else if (code == TypeCode.Double) json.Number((double)value);
            else if (code == TypeCode.UInt64) json.Integer((ulong)value);
            else if (IsText) json.Text(Convert.ToString(value, Invariant));
            else json.Integer(((IConvertible)value).ToInt64(Invariant));
        }

        public override object ReadExact(object json)
        {
            if (json.GetType() == Type) return json;
            if (code == TypeCode.Single && json is double real) return (float)real;
            if (!(json is IConvertible) || json is bool || code == TypeCode.Boolean) throw Mismatch(json);
            try { return Converted(json); }
            catch (Exception error) when (error is FormatException || error is OverflowException
                || error is ArgumentException || error is TargetInvocationException)
            {
                throw Mismatch(json);
            }
        }

        object Converted(object json)
        {
            if (code == TypeCode.Single || code == TypeCode.Double)
                return Convert.ChangeType(json is string word ? word.Replace("inf", "Infinity") : json, code, Invariant);
            if (Type.IsEnum) return Enum.Parse(Type, Convert.ToString(json, Invariant));
            if (code == TypeCode.Object)
                return Type.GetMethod("Parse", new[] { typeof(string), typeof(IFormatProvider) }).Invoke(null, new object[] { Convert.ToString(json, Invariant), Invariant });
            if (!IsText && json is double real && real != Math.Floor(real)) throw Mismatch(json);
            return Convert.ChangeType(json, code, Invariant);
        }
    }
}
