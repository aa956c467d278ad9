using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using NetInput;
using static NetInput.Probes;

namespace Tests
{
    static class LogTests
    {
        static readonly Dictionary<int, int> Inputs = new Dictionary<int, int> { { 0, 5 } };

        public static void ALogHasEveryRunAsItHappened()
        {
            var lines = Written(path => new Log(path, "g", 59.5, localPlayer: 0), log =>
            {
                log.Tick(0, Inputs, checksum: 7, guessed: new[] { 0 }, server: 1);
                log.Tick(0, Inputs, state: Array.Empty<int>(), leave: new[] { 0 }, commands: new[] { new Command { value = "hi" } });
                log.Confirm(0);
                log.Desync(0);
                log.Note("n");
            });
            Check.Equal(string.Join("\n",
                "{'game':'g','tick_rate':59.5,'local_player':0}",
                "{'tick':0,'inputs':{'0':5,'server':1},'guessed':[0],'checksum':7}",
                "{'tick':0,'inputs':{'0':5},'leave':[0],'commands':[{'player':0,'value':'hi'}],'state':[]}",
                "{'confirm':0}", "{'desync':0}", "{'note':'n'}"), string.Join("\n", lines));
        }

        public static void PlayersKeepTheirOwnIds()
        {
            var ids = new[] { 76561198000000001UL };
            var lines = Written(path => new Log(path, "g", 60, players: ids),
                log => log.Tick(0, new Dictionary<ulong, int> { { ids[0], 5 } }, join: ids));
            Check.Equal("{'game':'g','tick_rate':60.0,'players':[76561198000000001]}", lines[0]);
            Check.Equal("{'tick':0,'inputs':{'76561198000000001':5},'join':[76561198000000001]}", lines[1]);
        }

        public static void AProbeKeepsItsLineAndItsValueAtThatMoment()
        {
            var value = new[] { 1 };
            var line = 0;
            var lines = Written(path => new Log(path, "g", 60, probes: true), log =>
            {
                line = ThisLine(Probe("p", value));
                value[0] = 2;
                log.Tick(0, Inputs);
                log.Tick(1, Inputs);
            });
            Check.Equal("{'tick':0,'inputs':{'0':5},'probes':[{'name':'p','file':'LogTests.cs','line':" + line + ",'value':[1]}]}", lines[1]);
            Check.Equal("{'tick':1,'inputs':{'0':5},'probes':[]}", lines[2]);
        }

        public static void AProbeThatNobodyAskedForLeavesItsValueAlone()
        {
            Action unwritable = Console.WriteLine;
            var lines = Written(path => new Log(path, "g", 60), log =>
            {
                Check.Equal(unwritable, Probe("p", unwritable));
                log.Tick(0, Inputs);
            });
            Check.Equal("{'tick':0,'inputs':{'0':5}}", lines[1]);
        }

        public static void ARefusedTickLeavesNoHalfLine()
        {
            var lines = Written(path => new Log(path, "g", 60), log =>
            {
                Check.Refused("is a delegate", () =>
                {
                    log.Tick(0, Inputs, state: new Holder<Action>());
                    return null;
                });
                log.Tick(0, Inputs);
            });
            Check.Equal("{'tick':0,'inputs':{'0':5}}", lines[1]);
        }

        static int ThisLine(object _, [CallerLineNumber] int line = 0) => line;

        // A log's lines, with ' for ".
        static string[] Written(Func<string, Log> open, Action<Log> play)
        {
            var path = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
            try
            {
                using (var log = open(path)) play(log);
                return File.ReadAllText(path).Replace('"', '\'').TrimEnd('\n').Split('\n');
            }
            finally { File.Delete(path); }
        }
    }
}
