using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading;
using NetInput;

namespace Tests
{
    /// <summary>Runs every public method of the test classes. Driven by netinput, it is one of the echo games.</summary>
    static class Program
    {
        static int Main(string[] arguments)
        {
            // In this locale a careless adapter writes 0,5.
            Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
            if (Server<EchoBySlot, EchoInput>.IsDriven) return Echo.Serve(arguments[0]);
            var tests = new[] { typeof(NumberTests), typeof(TypeTests), typeof(RefusalTests), typeof(LogTests) }
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            var failed = tests.Count(Fails);
            Console.WriteLine($"{tests.Length - failed} tests passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }

        static bool Fails(MethodInfo test)
        {
            try { test.Invoke(null, null); }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
                return true;
            }
            return false;
        }
    }

    static class Check
    {
        public static void Equal<T>(T expected, T actual)
        {
            if (!Equals(expected, actual)) throw new InvalidOperationException($"expected {expected}, got {actual}");
        }

        /// <summary>The value is written as this JSON, with ' for ", and so is the copy that is read from it.</summary>
        public static T Carried<T>(string json, T value)
        {
            var expected = json.Replace('\'', '"');
            Equal(expected, NetJson.Write(value));
            var copy = NetJson.To<T>(NetJson.Read(expected));
            Equal(expected, NetJson.Write(copy));
            return copy;
        }

        public static void Refused(string words, Func<object> action)
        {
            try { action(); }
            catch (CannotCarryException refusal) when (refusal.Message.Contains(words)) { return; }
            throw new InvalidOperationException("nothing was refused with: " + words);
        }
    }
}
