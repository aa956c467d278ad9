using System;
using System.Globalization;
using System.Numerics;
using NetInput;

namespace Tests
{
    static class NumberTests
    {
        public static void IntegersKeepEveryDigit()
        {
            Check.Carried("[-9223372036854775808,0,9223372036854775807]", new[] { long.MinValue, 0, long.MaxValue });
            Check.Carried("18446744073709551615", ulong.MaxValue);
            Check.Carried("'1267650600228229401496703205376'", BigInteger.Pow(2, 100));
            Check.Carried("'0.1234567890123456789012345670'", 0.1234567890123456789012345670m);
        }

        public static void FloatsAreSpeltAlikeOnEveryRuntime()
        {
            Check.Carried("[0.1,-2.5,1.0,0.333333343,9999999.0,1048576.25,0.00025]", new[] { 0.1f, -2.5f, 1f, 1f / 3, 9999999f, 1048576.25f, 0.00025f });
            Check.Carried("[1.401298E-045,3.40282347E+038,-2.000000E-005]", new[] { float.Epsilon, float.MaxValue, -2e-5f });
            Check.Carried("[0.10000000000000001,2.0,1E+22]", new[] { 0.1, 2.0, 1e22 });
        }

        public static void NanInfinityAndMinusZeroSurvive()
        {
            var minusZero = BitConverter.Int64BitsToDouble(long.MinValue);
            Check.Carried("[NaN,Infinity,-Infinity,-0.0]", new[] { double.NaN, double.PositiveInfinity, double.NegativeInfinity, minusZero });
            Check.Carried("[NaN,-Infinity,-0.0]", new[] { float.NaN, float.NegativeInfinity, (float)minusZero });
            Check.Equal(float.NegativeInfinity, NetJson.To<float>("-inf"));
        }

        public static void AnyFloatComesBackWithItsBits()
        {
            var random = new Random(1);
            var bytes = new byte[4];
            for (var count = 0; count < 100000; count++)
            {
                random.NextBytes(bytes);
                var value = count % 2 == 0 ? BitConverter.ToSingle(bytes, 0) : (float)Math.Exp(random.NextDouble() * 30 - 12);
                Check.Equal(value, (float)double.Parse(NetJson.Write(value), CultureInfo.InvariantCulture));
            }
        }

        public static void TextSurvives()
        {
            Check.Carried(@"'\'\\\u000a\u00e9\ud83d\ude00#i1'", "\"\\\né😀#i1");
            Check.Equal("\n\t/é", NetJson.Read(" \"\\n\\t\\/é\" "));
        }

        public static void ANumberThatDoesNotFitIsRefused()
        {
            Check.Refused("300 does not fit System.Byte", () => NetJson.To<byte>(300L));
            Check.Refused("1.5 does not fit System.Int32", () => NetJson.To<int>(1.5));
            Check.Refused("[1]: null does not fit System.Int32", () => NetJson.To<int[]>(NetJson.Read("[1,null]")));
            Check.Refused("\"Noday\" does not fit System.DayOfWeek", () => NetJson.To<DayOfWeek>("Noday"));
        }
    }
}
