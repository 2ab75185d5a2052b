package maze

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

var errOpenString = errors.New("the text is cut off inside a string")

// skipString passes over the string at the scanner, and returns it with its escapes unread.
func (s *scanner) skipString() (raw []byte, err error) {
	text, quote, start := s.text, s.text[s.at], s.at+1
	for at := start; at < len(text); at++ {
		// Prompts are full of escaped quotes, so look at eight bytes at once for a quote with no lone backslash before it.
		for at > start && at+8 <= len(text) {
			near := text[at-2 : at+8]
			if ends := matches(near[2:], quote) &^ (matches(near[1:], '\\') &^ matches(near, '\\')); ends != 0 {
				at += bits.TrailingZeros64(ends) / 8
				break
			}
			at += 8
		}
		if at == len(text) || text[at] != quote {
			continue
		}
		slashes := 0
		for text[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			s.at = at + 1
			return text[start:at], nil
		}
	}
	return nil, errOpenString
}

// matches sets the top bit of each of the first eight bytes that equals b.
func matches(text []byte, b byte) uint64 {
	const eachByte, lowBits = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	differs := binary.LittleEndian.Uint64(text) ^ eachByte*uint64(b)
	return ^(differs&lowBits + lowBits | differs | lowBits)
}

var unescaped = [256]byte{'"': '"', '\'': '\'', '\\': '\\', '/': '/', 'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f'}

// appendUnescaped appends the content of a string from skipString, which is never longer than its raw form.
func appendUnescaped(out, raw []byte) []byte {
	n := len(out)
	out = slices.Grow(out, len(raw))[:n+len(raw)]
	for at := 0; at < len(raw); {
		switch b := raw[at]; {
		case b != '\\':
			out[n] = b
			n, at = n+1, at+1
		case unescaped[raw[at+1]] != 0:
			out[n] = unescaped[raw[at+1]]
			n, at = n+1, at+2
		default:
			r, size := codePoint(raw[at:])
			n, at = n+utf8.EncodeRune(out[n:], r), at+size
		}
	}
	return out[:n]
}

// codePoint reads an escape such as \u2191, or a surrogate pair of them. Any other backslash stands for itself, as in
// Python.
func codePoint(text []byte) (r rune, size int) {
	r, ok := codeUnit(text)
	if !ok {
		return '\\', 1
	}
	if utf16.IsSurrogate(r) {
		if low, _ := codeUnit(text[6:]); utf16.DecodeRune(r, low) != utf8.RuneError {
			return utf16.DecodeRune(r, low), 12
		}
	}
	return r, 6
}

func codeUnit(text []byte) (r rune, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], text[2:6])
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}
