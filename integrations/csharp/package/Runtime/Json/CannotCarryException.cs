using System;
using System.Collections.Generic;
using System.Linq;

namespace NetInput
{
    /// <summary>A value that cannot be written or read without loss. The message gives its path and the remedy.</summary>
    public sealed class CannotCarryException : NotSupportedException
    {
        const int StepsShown = 12;

        readonly Stack<string> path = new Stack<string>();

        internal CannotCarryException(string reason) : base(reason) { }

        /// <inheritdoc/>
        public override string Message =>
            $"netinput cannot carry {string.Concat(path.Take(StepsShown))}{(path.Count > StepsShown ? "..." : "")}: {base.Message}";

        /// <summary>Adds a step to the front of the path. It is false, so that as a filter it catches nothing.</summary>
        internal bool Within(string step)
        {
            path.Push(step);
            return false;
        }
    }
}
