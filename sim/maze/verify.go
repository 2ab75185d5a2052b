package maze

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
)

// A Verifier finds the final answer in a model's response and checks it, in time linear in the length of the text.
// The zero Verifier is ready. It reuses its memory, so one goroutine may use it at a time.
//
// Reasoning, under <think> or a like marker, is no answer, and where there are <answer> tags the last pair counts. In
// what remains the answer is the last grid, written as nested lists, rows, a table or a LaTeX array. A copy of the
// unsolved maze or a check of rays does not displace it; a later grid that is cut off, or a statement that there is no
// solution, withdraws it.
type Verifier struct {
	// Strict accepts only what the prompts ask for: a response that ends with a code block tagged python, which holds
	// nothing but a JSON array of rows of strings. A closing answer tag and end tokens may follow the block.
	Strict bool

	notation normalizer
	finder   finder
}

// Verify judges a response to a valid maze.
func (v *Verifier) Verify(puzzle Grid, response []byte) Verdict {
	v.finder.reset(puzzle)
	if text := trimEndTokens(afterReasoning(response)); v.Strict {
		v.findStrictly(text)
	} else {
		v.findLeniently(text)
	}
	switch answer := &v.finder.last; {
	case !v.finder.found:
		return Verdict{Code: NoAnswer, Reason: v.finder.whyNoAnswer}
	case answer.oddRow > 0:
		row, width := answer.oddRow, answer.oddWidth
		if answer.width != puzzle.Width {
			row, width = 1, answer.width
		}
		return Verdict{Code: Shape, Reason: fmt.Sprintf("Row %d of the answer has a length of %d, not %d.", row, width, puzzle.Width)}
	default:
		return Check(puzzle, answer.grid())
	}
}

const openAnswer, closeAnswer = "<answer>", "</answer>"

func (v *Verifier) findLeniently(text []byte) {
	f := &v.finder
	find := func(text []byte) { f.find(v.notation.normalize(text)) }
	if bytes.IndexByte(text, '<') < 0 {
		find(text)
		return
	}
	// Tags with no word between them are only mentioned, so the search goes on before them.
	for rest := text; ; {
		at := lastTag(rest, openAnswer)
		if at < 0 {
			find(text)
			return
		}
		inside, after := rest[at+len(openAnswer):], []byte(nil)
		end := lastTag(inside, closeAnswer)
		if end >= 0 {
			inside, after = inside[:end], text[at+len(openAnswer)+end+len(closeAnswer):]
		}
		if end < 0 || len(bytes.Trim(inside, " \r\n.…`")) > 0 || len(after) == 0 {
			find(inside)
			f.tagged = f.found
			find(after)
			return
		}
		rest = rest[:at]
	}
}

func (v *Verifier) findStrictly(text []byte) {
	const fence, opening = "```", "```python"
	f := &v.finder
	f.whyNoAnswer = "The response does not end with a python code block that holds only an array of rows of double-quoted cells."
	if at := len(text) - len(closeAnswer); at >= 0 && hasPrefixFold(text[at:], closeAnswer) {
		text = text[:at]
	}
	text, closed := bytes.CutSuffix(bytes.TrimRightFunc(text, unicode.IsSpace), []byte(fence))
	start := bytes.LastIndex(text, []byte(fence))
	if !closed || start < 0 || !bytes.HasPrefix(text[start:], []byte(opening)) {
		return
	}
	f.scan.text, f.scan.at = text[start+len(opening):], 0
	f.found = f.scan.peek() == '[' && f.scan.grid(&f.last) && !f.last.loose && json.Valid(f.scan.text)
}
