// Unity has no JSON library that reads objects with any keys, so the reader has this one.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Warpbeat
{
    /// <summary>
    /// Takes just the texts that the C reader's parser does. A value is a Dictionary, a List, a double, a string,
    /// a bool or null. A fault is a FormatException that gives its line.
    /// </summary>
    internal sealed class JsonParser
    {
        private const int Deepest = 2048;
        private const char End = '\0';

        private readonly string _text;
        private int _at;

        private JsonParser(string text)
        {
            _text = text;
            _at = Next == '\uFEFF' ? 1 : 0;
        }

        private char Next => _at < _text.Length ? _text[_at] : End;

        public static object Parse(string text)
        {
            var parser = new JsonParser(text);
            object value = parser.ReadValue(1);
            parser.SkipSpace();
            if (parser._at < text.Length)
                throw parser.Fault("something follows the end");
            return value;
        }

        private FormatException Fault(string reason)
        {
            string[] lines = _text.Substring(0, Math.Min(_at, _text.Length)).Split('\n');
            int column = lines[lines.Length - 1].Length + 1;
            return new FormatException($"line {lines.Length}, column {column}: not valid JSON: {reason}");
        }

        private void SkipSpace()
        {
            while (Next == ' ' || Next == '\t' || Next == '\r' || Next == '\n')
                _at++;
        }

        private bool Take(string word)
        {
            bool isThere = string.CompareOrdinal(_text, _at, word, 0, word.Length) == 0;
            if (isThere)
                _at += word.Length;
            return isThere;
        }

        private bool TakeMark(string mark)
        {
            SkipSpace();
            return Take(mark);
        }

        private void ExpectMark(string mark)
        {
            if (!TakeMark(mark))
                throw Fault($"{mark} was expected");
        }

        private object ReadValue(int depth)
        {
            if (depth > Deepest)
                throw Fault("it is nested too deeply");
            if (TakeMark("{"))
                return ReadObject(depth);
            if (Take("["))
                return ReadList(depth);
            if (Take("\""))
                return ReadString();
            if (Take("true"))
                return true;
            if (Take("false"))
                return false;
            if (Take("null"))
                return null;
            return ReadNumber();
        }

        private Dictionary<string, object> ReadObject(int depth)
        {
            var members = new Dictionary<string, object>();
            if (TakeMark("}"))
                return members;
            do
            {
                ExpectMark("\"");
                string key = ReadString();
                if (members.ContainsKey(key))
                    throw Fault($"the key \"{key}\" is there twice");
                ExpectMark(":");
                members.Add(key, ReadValue(depth + 1));
            }
            while (TakeMark(","));
            ExpectMark("}");
            return members;
        }

        private List<object> ReadList(int depth)
        {
            var items = new List<object>();
            if (TakeMark("]"))
                return items;
            do
                items.Add(ReadValue(depth + 1));
            while (TakeMark(","));
            ExpectMark("]");
            return items;
        }

        private string ReadString()
        {
            var built = new StringBuilder();
            bool wantsLowHalf = false;
            while (Next != '"')
            {
                if (Next < ' ')
                    throw Fault("a text does not end, or holds a control character");
                char letter = Take("\\") ? ReadEscape() : _text[_at++];
                if (letter == '\0' || char.IsLowSurrogate(letter) != wantsLowHalf)
                    throw Fault("a text holds a NUL, or half of a character");
                wantsLowHalf = char.IsHighSurrogate(letter);
                built.Append(letter);
            }
            if (wantsLowHalf)
                throw Fault("a text holds half of a character");
            _at++;
            return built.ToString();
        }

        private char ReadEscape()
        {
            const int CodeDigits = 4;
            int simple = "\"\\/bfnrt".IndexOf(Next);
            if (simple >= 0)
            {
                _at++;
                return "\"\\/\b\f\n\r\t"[simple];
            }
            if (!Take("u"))
                throw Fault("a text has a wrong escape");
            int code = 0;
            for (int i = 0; i < CodeDigits; i++)
            {
                if (!Uri.IsHexDigit(Next))
                    throw Fault("a text has a wrong escape");
                code = 16 * code + Uri.FromHex(_text[_at++]);
            }
            return (char)code;
        }

        private void ExpectDigits()
        {
            int start = _at;
            while (Next >= '0' && Next <= '9')
                _at++;
            if (_at == start)
                throw Fault("a value was expected");
        }

        private double ReadNumber()
        {
            int start = _at;
            Take("-");
            if (!Take("0"))
                ExpectDigits();
            int wholeEnd = _at;
            if (Take("."))
                ExpectDigits();
            if (Take("e") || Take("E"))
            {
                if (!Take("+"))
                    Take("-");
                ExpectDigits();
            }

            string digits = _text.Substring(start, _at - start);
            var culture = CultureInfo.InvariantCulture;
            bool fitsIfWhole = _at > wholeEnd || long.TryParse(digits, NumberStyles.Integer, culture, out _);
            bool isRead = double.TryParse(digits, NumberStyles.Float, culture, out double number);
            if (!fitsIfWhole || !isRead || double.IsInfinity(number))
                throw Fault("a number is too large");
            return number;
        }
    }
}
