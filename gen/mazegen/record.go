package mazegen

import (
	"fmt"
	"strconv"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

var difficultyOf = map[Grade]int{Easy: 1, Medium: 2, Hard: 3, Extreme: 4}

// draw chooses the words of a candidate's prompt, and the half of its id that is not the hash of its numbers.
func (j Job) draw(c Candidate) (language Language, wording int, id uint64) {
	random := rng.KeyOf(j.Seed, c.Index).Chance()
	language, wording, id = rng.Pick(&random, []Language{English, Chinese}), random.Below(wordings), random.Uint64()
	// Jobs with one seed can ask different questions about the same numbers. Each way to differ changes the id.
	if j.Language != Mixed && j.Language != language {
		language, id = j.Language, rng.Mix(id)
	}
	if j.Width > j.Height {
		id = rng.Fold(id, uint64(j.Width))
	}
	for i, cell := range c.Maze.Cells {
		if cell.IsArrow() {
			id = rng.Fold(id, uint64(i)<<8|uint64(cell.Direction()))
		}
	}
	return language, wording, id
}

// A Question is a maze as it is put to a model.
type Question struct {
	ID       string // a UUID that differs where the text does
	Text     string
	Language Language
}

// Question returns what the job's record for a found candidate has under question, trace_id and language.
func (j Job) Question(c Candidate) Question {
	language, wording, id := j.draw(c)
	escaped := prompts[language].append(nil, wording, c.Maze, c.Status == mazesolve.Unique)
	return Question{string(appendUUID(nil, Hash(c.Maze), id)), unescape(string(escaped)), language}
}

// appendRecord appends one JSON line: SynLogic's fields in SynLogic's order, with ours at the end of the metadata.
func appendRecord(out []byte, job Job, c Candidate, hash uint64) []byte {
	language, wording, id := job.draw(c)
	grade := gradeOf[c.Needs]
	if job.Difficulty == Extreme {
		grade = Extreme
	}

	out = append(out, `{"question":"`...)
	out = prompts[language].append(out, wording, c.Maze, c.Status == mazesolve.Unique)
	out = appendEscapedGrid(append(out, `","answer":"[`...), c.Solution, ", ")
	out = fmt.Appendf(out, `]","difficulty":%d,"metadata":{"trace_id":"`, difficultyOf[grade])
	out = appendUUID(out, hash, id)
	out = c.Maze.AppendJSON(append(out, `","maze":`...))
	out = c.Solution.AppendJSON(append(out, `,"solution":`...))
	out = fmt.Appendf(out, `,"height":%d,"width":%d,"arrow_fill_rate":`, job.Height, job.Width)
	out = strconv.AppendFloat(out, c.Fill, 'f', -1, 64)
	if c.Fill == 0 || c.Fill == 1 {
		out = append(out, ".0"...) // so that readers which infer a column's type see a float
	}
	out = appendNullable(append(out, `,"grade":`...), string(grade))
	out = appendNullable(append(out, `,"needs":`...), string(c.Needs))
	return fmt.Appendf(out, `,"status":"%s","language":"%s","seed":%d,"candidate":%d,"format":%d,"hash":"%016x"},"gpt_response":""}`+"\n",
		c.Status, language, job.Seed, c.Index, Version, hash)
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
