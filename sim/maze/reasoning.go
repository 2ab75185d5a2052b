package maze

import (
	"bytes"
	"unicode"
)

// reasoningMarkers are the pairs of tags between which models reason, in lower case.
var reasoningMarkers = [...]struct{ open, close string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<thoughts>", "</thoughts>"},
	{"<reason>", "</reason>"},
	{"<reasoning>", "</reasoning>"},
	{"<reflection>", "</reflection>"},
	{"<analysis>", "</analysis>"},
	{"<scratchpad>", "</scratchpad>"},
	{"<scratch_pad>", "</scratch_pad>"},
	{"<inner_monologue>", "</inner_monologue>"},
	{"<seed:think>", "</seed:think>"},
	{"[think]", "[/think]"},
	{"[thinking]", "[/thinking]"},
	{"◁think▷", "◁/think▷"},
	{"<|think|>", "<|/think|>"},
	{"<|thinking|>", "<|/thinking|>"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|start_thinking|>", "<|end_thinking|>"},
	{"<|inner_prefix|>", "<|inner_suffix|>"},
	{"<|channel|>analysis", "<|channel|>final"},
	{"<|channel|>commentary", "<|channel|>final"},
	{"<|channel>thought", "<channel|>"},
}

// A markerSearch finds where markers may start. It remembers where each of their first characters comes next.
type markerSearch struct {
	text []byte
	next [3]int
}

// from returns the first such place at or after an index, or the length of the text.
func (m *markerSearch) from(at int) int {
	for i, first := range [...]rune{'<', '[', '◁'} {
		if m.next[i] < at || at == 0 {
			m.next[i] = len(m.text)
			if found := bytes.IndexRune(m.text[at:], first); found >= 0 {
				m.next[i] = at + found
			}
		}
	}
	return min(m.next[0], m.next[1], m.next[2])
}

func hasPrefixFold(text []byte, lower string) bool {
	if len(text) < len(lower) {
		return false
	}
	for i := range len(lower) {
		if b := text[i]; b != lower[i] && (b-'A' >= 26 || b|0x20 != lower[i]) {
			return false
		}
	}
	return true
}

// markerAt finds the marker that the text starts with. Its size is 0 if there is none.
func markerAt(text []byte) (kind, size int, opens bool) {
	for kind, marker := range &reasoningMarkers {
		if hasPrefixFold(text, marker.open) {
			return kind, len(marker.open), true
		} else if hasPrefixFold(text, marker.close) {
			return kind, len(marker.close), false
		}
	}
	return 0, 0, false
}

// afterReasoning returns the last stretch of a response that is outside all reasoning and not blank. A closing marker
// alone makes reasoning of all before it, since chat templates put the opening one in the prompt.
func afterReasoning(text []byte) (final []byte) {
	// This is what is left of the channel markers where a tokenizer has dropped its special tokens.
	const analysis, finalChannel = "analysis", "assistantfinal"
	if rest, ok := bytes.CutPrefix(text, []byte(analysis)); ok {
		if at := bytes.LastIndex(rest, []byte(finalChannel)); at >= 0 {
			text = rest[at+len(finalChannel):]
		} else if len(rest) > 0 && rest[0]-'A' < 26 {
			return nil
		}
	}
	var open, outermost uint32 // sets of kinds
	start := 0
	keep := func(stretch []byte) {
		if len(trimEndTokens(stretch)) > 0 {
			final = stretch
		}
	}
	search := markerSearch{text: text}
	for at := search.from(0); at+1 < len(text); at = search.from(at + 1) {
		if second := text[at+1]; text[at] == '[' && second|0x20 != 't' && second != '/' {
			continue
		}
		kind, size, opens := markerAt(text[at:])
		switch bit := uint32(1) << kind; {
		case size == 0:
			continue
		case opens && open == 0:
			keep(text[start:at])
			open, outermost = bit, bit
		case opens:
			open |= bit
		case open&bit == 0:
			final, open = nil, 0
		case bit == outermost:
			open = 0
		default:
			open &^= bit
		}
		start = at + size
		at = start - 1
	}
	if open == 0 {
		keep(text[start:])
	}
	return final
}

const maxTagBytes = 48

// endTokens are those that do not have the usual form, <|name|>.
var endTokens = []string{
	"</s>", "<eos>", "[eos]", "<pad>", "[pad]", "<end_of_turn>", "<end_of_sentence>", "<seed:eos>", "<turn|>", "[e~[",
	"[|endofturn|]",
}

// trimEndTokens drops the white space and the special tokens of a model's vocabulary from the end of a text.
func trimEndTokens(text []byte) []byte {
	for {
		text = bytes.TrimRightFunc(text, unicode.IsSpace)
		end := len(text)
		if bytes.HasSuffix(text, []byte("|>")) || bytes.HasSuffix(text, []byte("｜>")) {
			from := max(0, end-maxTagBytes)
			if at := max(bytes.LastIndex(text[from:], []byte("<|")), bytes.LastIndex(text[from:], []byte("<｜"))); at >= 0 {
				end = from + at
			}
		}
		for _, token := range endTokens {
			if at := len(text) - len(token); at >= 0 && hasPrefixFold(text[at:], token) {
				end = at
			}
		}
		if end == len(text) {
			return text
		}
		text = text[:end]
	}
}

// lastTag returns where the last instance of a tag in lower case starts, in any letter case, or -1.
func lastTag(text []byte, tag string) int {
	for at := len(text); at >= 0; {
		if at = bytes.LastIndexByte(text[:at], '<'); at >= 0 && hasPrefixFold(text[at:], tag) {
			return at
		}
	}
	return -1
}
