package textio

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var countPattern = regexp.MustCompile(`^(\d+(?:_\d+)*|\d{1,3}(?:,\d{3})+)(\.\d+)?(e\+?\d{1,2})?([kmgbt]?)$`)

// ParseCount reads a whole number typed as 1000000, 1_000_000, 1,000,000, 1e6, 1M or 1.5k.
func ParseCount(text string) (uint64, error) {
	parts := countPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil || len(text) > 64 {
		return 0, fmt.Errorf("%s is not a count: write it like 1000000, 1_000_000, 1e6 or 1M", Quote(text))
	}
	digits := strings.NewReplacer("_", "", ",", "").Replace(parts[1])
	fraction := parts[2]
	if fraction == "" {
		fraction = ".0" // keeps a leading zero from meaning octal
	}
	value, _ := new(big.Rat).SetString(digits + fraction + parts[3])
	scale := map[string]int64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "b": 1e9, "t": 1e12}[parts[4]]
	value.Mul(value, big.NewRat(scale, 1))
	switch {
	case !value.IsInt():
		return 0, fmt.Errorf("%s is not a whole number", Quote(text))
	case !value.Num().IsUint64():
		return 0, fmt.Errorf("%s is too large", Quote(text))
	}
	return value.Num().Uint64(), nil
}

// Grouped writes a count with commas between thousands.
func Grouped(n uint64) string {
	digits := strconv.FormatUint(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Counted writes a count with its noun, whose plural takes an s: "1 game", "2,000 games".
func Counted[N int | int64 | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Grouped(uint64(n)) + " " + noun + "s"
}

// Choose finds a name among the right ones, in any letter case. Its error says what was sought and lists them.
func Choose(what, name string, names []string) (int, error) {
	for i, right := range names {
		if strings.EqualFold(strings.TrimSpace(name), right) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("unknown %s %s: choose from %s", what, Quote(name), strings.Join(names, ", "))
}

// Quote makes a piece of input fit for a message: quoted, escaped, and cut short if it is long.
func Quote(text string) string {
	const most = 60
	characters := 0
	for at := range text {
		if characters++; characters > most {
			return strconv.Quote(text[:at]) + "..."
		}
	}
	return strconv.Quote(text)
}

// Printable escapes the characters with which input could steer a terminal. Newlines and tabs stay.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// ShellWord quotes one word of a command for a POSIX shell, where it needs that.
func ShellWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=./:,@%", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
