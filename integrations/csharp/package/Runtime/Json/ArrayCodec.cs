using System;
using System.Collections.Generic;

namespace NetInput
{
    /// <summary>An array, with a level of lists for each dimension.</summary>
    sealed class ArrayCodec : Codec
    {
        public ArrayCodec(Type type) : base(type) { }

        public override void WriteExact(JsonWriter json, object value)
        {
            var array = (Array)value;
            WriteDimension(json, array, Codecs.Of(Type.GetElementType()), new int[array.Rank], 0);
        }

        public override object ReadExact(object json)
        {
            var lengths = new int[Type.GetArrayRank()];
            CheckShape(json, lengths, 0, true);
            var array = Array.CreateInstance(Type.GetElementType(), lengths);
            ReadDimension(json, array, Codecs.Of(Type.GetElementType()), new int[lengths.Length], 0);
            return array;
        }

        static void WriteDimension(JsonWriter json, Array array, Codec items, int[] index, int dimension)
        {
            json.Open('[');
            for (var at = 0; at < array.GetLength(dimension); at++)
            {
                index[dimension] = array.GetLowerBound(dimension) + at;
                try
                {
                    if (dimension + 1 < index.Length) WriteDimension(json.Next(), array, items, index, dimension + 1);
                    else items.Write(json.Next(), array.GetValue(index));
                }
                catch (CannotCarryException error) when (error.Within($"[{at}]")) { }
            }
            json.Close(']');
        }

        // The first list of each dimension gives its length, and the others must have the same.
        void CheckShape(object json, int[] lengths, int dimension, bool isFirst)
        {
            var list = json as List<object> ?? throw Mismatch(json);
            if (isFirst) lengths[dimension] = list.Count;
            if (list.Count != lengths[dimension]) throw new CannotCarryException($"lists of unequal length do not fit {Type}");
            for (var at = 0; at < list.Count && dimension + 1 < lengths.Length; at++)
                CheckShape(list[at], lengths, dimension + 1, isFirst && at == 0);
        }

        static void ReadDimension(object json, Array array, Codec items, int[] index, int dimension)
        {
            var list = (List<object>)json;
            for (var at = 0; at < list.Count; at++)
            {
                index[dimension] = at;
                try
                {
                    if (dimension + 1 < index.Length) ReadDimension(list[at], array, items, index, dimension + 1);
                    else array.SetValue(items.Read(list[at]), index);
                }
                catch (CannotCarryException error) when (error.Within($"[{at}]")) { }
            }
        }
    }
}
