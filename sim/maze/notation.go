package maze

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A normalizer rewrites a response so that one reader finds its grids: LaTeX arrays and HTML tables become lines of
// cells, a string's escapes are read, and look-alikes become the plain arrows and ASCII punctuation.
type normalizer struct {
	out          []byte
	environments int // those of LaTeX that are open
	arguments    int // braces that are open, from that of a macro's argument on
}

// mayNeedRewriting leaves out the bytes of the eight arrows, so that the usual answer is passed over in one quick run.
var mayNeedRewriting = func() (set [256]uint8) {
	for b := range set {
		if strings.IndexByte(`\&<{}$`, byte(b)) >= 0 || b >= utf8.RuneSelf && strings.IndexByte("↑↗→↘↓↙←↖", byte(b)) < 0 {
			set[b] = 1
		}
	}
	return set
}()

// plainLength counts the bytes before the first that may need rewriting.
func plainLength(text []byte) int {
	set, rest := &mayNeedRewriting, text
	for len(rest) > 4 && set[rest[0]]|set[rest[1]]|set[rest[2]]|set[rest[3]] == 0 {
		rest = rest[4:]
	}
	for len(rest) > 0 && set[rest[0]] == 0 {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// normalize returns text that is valid until the next call.
func (n *normalizer) normalize(text []byte) []byte {
	*n = normalizer{out: n.out[:0]}
	copied := 0
	for {
		at := copied + plainLength(text[copied:])
		if at == len(text) {
			break
		}
		for start := at - 1; start >= max(copied, at-2) && !utf8.RuneStart(text[at]); start-- {
			if text[start] == "→"[0] {
				at = start // of a character that begins as the arrows do
				break
			}
		}
		n.out = append(n.out, text[copied:at]...)
		copied = at + n.rewrite(text[at:])
	}
	if copied == 0 {
		return text
	}
	n.out = append(n.out, text[copied:]...)
	if n.environments > 0 {
		n.out = append(n.out, "\n["...) // cut off, as a list would be
	}
	return n.out
}

// rewrite appends what the start of the text stands for, and returns how many bytes that took.
func (n *normalizer) rewrite(text []byte) int {
	switch text[0] {
	case '\\':
		return n.backslashes(text)
	case '&':
		n.out = append(n.out, '\t')
		return 1
	case '$':
		return 1
	case '{', '}':
		n.brace(text[0])
		return 1
	case '<':
		return n.tag(text)
	}
	r, size := utf8.DecodeRune(text)
	n.out = appendPlain(n.out, r)
	return size
}

// brace drops those of LaTeX, which are not typeset.
func (n *normalizer) brace(b byte) {
	switch {
	case n.arguments > 0 && b == '{':
		n.arguments++
	case n.arguments > 0:
		n.arguments--
	case n.environments == 0:
		n.out = append(n.out, b)
	}
}

// lookAlikes are the arrows of emoji and of other blocks of Unicode, and punctuation.
var lookAlikes = map[rune]rune{
	'⬆': '↑', '⬈': '↗', '➡': '→', '⬊': '↘', '⬇': '↓', '⬋': '↙', '⬅': '←', '⬉': '↖', '⮕': '→',
	'⭡': '↑', '⭧': '↗', '⭢': '→', '⭨': '↘', '⭣': '↓', '⭩': '↙', '⭠': '←', '⭦': '↖',
	'🡑': '↑', '🡕': '↗', '🡒': '→', '🡖': '↘', '🡓': '↓', '🡗': '↙', '🡐': '←', '🡔': '↖',
	'￪': '↑', '￫': '→', '￬': '↓', '￩': '←', '⟶': '→', '⟵': '←',
	'“': '"', '”': '"', '„': '"', '«': '"', '»': '"', '「': '"', '」': '"', '‘': '\'', '’': '\'', '‚': '\'',
	'【': '[', '】': ']', '、': ',', '•': '-', '│': '|', '┃': '|', '║': '|',
}

func appendPlain(out []byte, r rune) []byte {
	switch {
	case '一' <= r && r <= '鿿':
	case r == '\ufe0e', r == '\ufe0f', r == '\u20e3', r == '\ufeff', '\u200b' <= r && r <= '\u200d':
		return out
	case '！' <= r && r <= '～':
		r += '!' - '！'
	case lookAlikes[r] != 0:
		r = lookAlikes[r]
	case '─' <= r && r <= '╿':
		r = '-'
	case r >= utf8.RuneSelf && unicode.IsSpace(r):
		r = ' '
	}
	return utf8.AppendRune(out, r)
}

// tag reads a special token or an HTML tag. Those that part cells become a space, and the others a line break.
func (n *normalizer) tag(text []byte) int {
	end := bytes.IndexByte(text[:min(len(text), 2*maxTagBytes)], '>')
	if end < 2 || bytes.ContainsAny(text[1:end], "<\n[↑↗→↘↓↙←↖") || !isLetter(text[1]) && text[1] != '/' && text[1] != '|' && text[1] != "｜"[0] {
		n.out = append(n.out, '<')
		return 1
	}
	name := bytes.TrimPrefix(text[1:end], []byte("/"))
	switch string(name[:letters(name)]) {
	case "td", "th", "b", "i", "em", "strong", "span", "code":
		n.out = append(n.out, ' ')
	default:
		n.breakLine()
	}
	if bytes.HasPrefix(name, []byte("t")) { // line breaks inside a table are not shown
		return len(text) - len(bytes.TrimLeft(text[end+1:], " \t\r\n"))
	}
	return end + 1
}

func (n *normalizer) breakLine() { n.out = append(bytes.TrimRight(n.out, " \r\n"), '\n') }

// macros gives the text for each of LaTeX's that a grid may hold.
var macros = map[string]string{
	"uparrow": "↑", "nearrow": "↗", "rightarrow": "→", "searrow": "↘", "downarrow": "↓", "swarrow": "↙", "leftarrow": "←",
	"nwarrow": "↖", "to": "→", "gets": "←", "longrightarrow": "→", "longleftarrow": "←", "textuparrow": "↑",
	"textrightarrow": "→", "textdownarrow": "↓", "textleftarrow": "←", "cdot": ".", "lbrack": "[", "rbrack": "]",
	"newline": "\n", "cr": "\n", "quad": " ", "qquad": " ", "times": "×", "begin": "", "end": "", "color": "", "textcolor": "",
	"cline": "", "hspace": "", "hline": "", "toprule": "", "midrule": "", "bottomrule": "", "boxed": "", "fbox": "", "text": "",
	"texttt": "", "textbf": "", "textit": "", "textrm": "", "mbox": "", "mathrm": "", "mathbf": "", "mathtt": "", "mathsf": "",
	"boldsymbol": "", "bm": "", "bf": "", "left": "", "right": "", "big": "", "Big": "", "bigl": "", "bigr": "", "displaystyle": "",
}

// backslashes reads a run of them with what follows. Inside a JSON string, each of LaTeX's own is doubled.
func (n *normalizer) backslashes(text []byte) int {
	count := len(text) - len(bytes.TrimLeft(text, `\`))
	rest := text[count:]
	if r, size := codePoint(text[count-1:]); size > 1 {
		n.out = appendPlain(n.out, r)
		return count - 1 + size
	}
	name := rest[:letters(rest)]
	replacement, isMacro := macros[string(name)]
	switch {
	case isMacro:
		if count > 2 {
			n.breakLine()
		}
		return count + len(name) + n.macro(string(name), replacement, rest[len(name):])
	case len(rest) == 0:
	case count == 1 && rest[0] == 't':
		n.out = append(n.out, '\t')
		return count + 1
	case rest[0] == 'n', count == 1 && rest[0] == 'r':
		n.breakLine()
		return count + 1
	case isQuote(rest[0]) && count%2 == 1:
	case count > 1 || rest[0] == '\n':
		n.breakLine()
		if space := group(rest, '[', ']'); bytes.HasSuffix(space, []byte("pt]")) || bytes.HasSuffix(space, []byte("em]")) {
			count += len(space)
		}
		return len(text) - len(bytes.TrimLeft(text[count:], " \r\n"))
	case rest[0] == '{' || rest[0] == '}':
		n.out = append(n.out, rest[0])
		return count + 1
	case bytes.IndexByte([]byte("[](),;:! "), rest[0]) >= 0: // the edges of a formula, and its spaces
		n.out = append(n.out, ' ')
		return count + 1
	}
	return count
}

// macro appends what a macro stands for, and returns how much of the rest holds no cells.
func (n *normalizer) macro(name, replacement string, rest []byte) (size int) {
	argument := group(rest, '{', '}')
	switch name {
	case "begin":
		n.environments++
		n.breakLine()
		if size = len(argument); string(argument) == "{array}" || string(argument) == "{tabular}" {
			size += len(group(rest[size:], '{', '}'))
		}
		return size
	case "end":
		n.environments--
		n.breakLine()
		return len(argument)
	case "color", "textcolor", "cline", "hspace":
		size = len(argument)
	}
	n.out = append(n.out, replacement...)
	if size < len(rest) && rest[size] == '{' {
		n.arguments++
		size++
	}
	return size
}

// group returns the short bracketed text that a text starts with, or nothing.
func group(text []byte, opener, closer byte) []byte {
	if len(text) == 0 || text[0] != opener {
		return nil
	}
	depth := 0
	for at, b := range text[:min(len(text), 3*MaxSide)] {
		switch b {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return text[:at+1]
			}
		}
	}
	return nil
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// letters counts the ASCII letters that a text starts with.
func letters(text []byte) (count int) {
	for count < len(text) && isLetter(text[count]) {
		count++
	}
	return count
}
