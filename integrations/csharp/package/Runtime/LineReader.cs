using System;
using System.IO;
using System.Text;

namespace NetInput
{
    /// <summary>Reads lines of UTF-8, and says when it is about to wait, which a StreamReader does not.</summary>
    sealed class LineReader
    {
        readonly Stream input;
        readonly Action beforeWaiting;
        byte[] bytes = new byte[1 << 16];
        int start;
        int end;

        public LineReader(Stream input, Action beforeWaiting)
        {
            this.input = input;
            this.beforeWaiting = beforeWaiting;
        }

        /// <summary>Gives the next whole line, or null when the input ends.</summary>
        public string ReadLine()
        {
            var searched = 0;
            while (true)
            {
                var newline = Array.IndexOf(bytes, (byte)'\n', start + searched, end - start - searched);
                if (newline >= 0)
                {
                    var line = Encoding.UTF8.GetString(bytes, start, newline - start);
                    start = newline + 1;
                    return line;
                }
                searched = end - start;
                if (!ReadMore()) return null;
            }
        }

        bool ReadMore()
        {
            if (start > 0) Buffer.BlockCopy(bytes, start, bytes, 0, end - start);
            end -= start;
            start = 0;
            if (end == bytes.Length) Array.Resize(ref bytes, 2 * end);
            beforeWaiting();
            var count = input.Read(bytes, end, bytes.Length - end);
            end += count;
            return count > 0;
        }
    }
}
