package mazegen

import (
	"fmt"
	"strconv"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

var difficultyOf = map[Grade]int{Easy: 1, Medium: 2, Hard: 3}

// appendRecord appends one JSON line: SynLogic's fields in SynLogic's order, with ours at the end of the metadata.
func appendRecord(out []byte, job Job, c Candidate, hash uint64) []byte {
	random := rng.KeyOf(job.Seed, c.Index).Chance()
	language := rng.Pick(&random, []Language{English, Chinese})
	wording := random.Below(wordings)
	if job.Language != Mixed {
		language = job.Language
	}
	grade := gradeOf[c.Needs]

	out = append(out, `{"question":"`...)
	out = prompts[language].append(out, wording, c.Maze, c.Status == mazesolve.Unique)
	out = appendEscapedGrid(append(out, `","answer":"[`...), c.Solution, ", ")
	out = fmt.Appendf(out, `]","difficulty":%d,"metadata":{"trace_id":"`, difficultyOf[grade])
	out = appendUUID(out, rng.Mix(hash), random.Uint64())
	out = c.Maze.AppendJSON(append(out, `","maze":`...))
	out = c.Solution.AppendJSON(append(out, `,"solution":`...))
	out = fmt.Appendf(out, `,"height":%d,"width":%d,"arrow_fill_rate":`, job.Height, job.Width)
	out = strconv.AppendFloat(out, c.Fill, 'f', -1, 64)
	if c.Fill == 0 || c.Fill == 1 {
		out = append(out, ".0"...) // so that readers which infer a column's type see a float
	}
	out = appendNullable(append(out, `,"grade":`...), string(grade))
	out = appendNullable(append(out, `,"needs":`...), string(c.Needs))
	return fmt.Appendf(out, `,"status":"%s","language":"%s","seed":%d,"candidate":%d,"format":%d},"gpt_response":""}`+"\n",
		c.Status, language, job.Seed, c.Index, Version)
}

func appendNullable(out []byte, word string) []byte {
	if word == "" {
		return append(out, "null"...)
	}
	return strconv.AppendQuote(out, word)
}

// appendUUID appends 128 bits in the form of a random UUID.
func appendUUID(out []byte, high, low uint64) []byte {
	return fmt.Appendf(out, "%08x-%04x-4%03x-%04x-%012x", high>>32, high>>16&0xffff, high&0xfff, 0x8000|low>>50, low&(1<<48-1))
}

// appendEscapedGrid appends the rows of a grid as JSON, escaped to stand inside a JSON string.
func appendEscapedGrid(out []byte, g maze.Grid, betweenRows string) []byte {
	out = append(out, '[')
	for i, cell := range g.Cells {
		if i%g.Width > 0 {
			out = append(out, ", "...)
		} else if i > 0 {
			out = append(append(append(out, ']'), betweenRows...), '[')
		}
		out = append(append(append(out, `\"`...), cell.String()...), `\"`...)
	}
	return append(out, ']')
}
