// Package job describes a run, a comparison or a tournament as one small value that means the same in any process.
//
// [Job.Open] gives a [Work], which is a sim.Task whatever the kind of job: a sim.Runner works any range of its numbers
// into a [Tally]. Tallies travel as JSON and merge exactly. So checkpoints and clusters need no code for each kind.
package job

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/extern/wasm"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/sim/match"
)

// Format is the newest version of the JSON of a Job and of a Tally. Version 2 adds keys that change what is played.
const Format = 2

const hashFormat = 2

// DefaultSeed is the seed of a command that names none.
const DefaultSeed = 1

// A Kind is the command that a job carries out.
type Kind string

// The kinds of job.
const (
	Run        Kind = "run"
	Compare    Kind = "compare"
	Tournament Kind = "tournament"
	Tune       Kind = "tune" // one round of a search
)

// A Job is all that a result depends on.
type Job struct {
	Kind Kind          `json:"kind"`
	Spec registry.Spec `json:"spec"`
	// Games, Precision and Test are as in sim.Job, match.CompareOptions and match.TournamentOptions.
	Games     uint64     `json:"games"`
	Precision float64    `json:"precision,omitempty"`
	Test      match.Test `json:"test,omitzero"`
	Gauntlet  string     `json:"gauntlet,omitempty"` // the bot whose tables alone a tournament plays
	// Round is what a job of a search plays. Without it, the job only stands for the search's game and bots.
	Round *trial.Round `json:"round,omitempty"`

	// Open stamps a new job with these, and refuses a stamped job that they do not fit.
	Format   int      `json:"format"`
	Rules    int      `json:"rules"`
	GameHash string   `json:"game_hash,omitempty"` // of the game's code; empty for a built-in game
	Hashes   []string `json:"hashes"`              // of each bot's code and parameters; empty for a built-in bot
	// HashFormat is 2 if Hashes cover the files that bots import and declare, and 0 if they are from before that.
	HashFormat int `json:"hash_format,omitempty"`

	// These are only for the report.
	Sweep     *Setting                 `json:"sweep,omitempty"`      // what tells the job from the others of its command
	GameFlags []string                 `json:"game_flags,omitempty"` // as typed, and quoted for a shell
	Declined  []string                 `json:"declined,omitempty"`   // bots left out of a tournament
	Excluded  []match.Exclusion        `json:"excluded,omitempty"`
	Credits   map[string]botref.Credit `json:"credits,omitempty"` // by bot
	// PassedOver are entries of a folder that the job was begun without, and goes on without.
	PassedOver []string `json:"passed_over,omitempty"`
}

// A Setting is one value of a sweep.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (s *Setting) String() string { return s.Name + "=" + s.Value }

// ReplayCommand returns the command that replays a game of the job, up to the game's number.
func (j Job) ReplayCommand(seating []int) string {
	words := append([]string{program.Name, "replay", textio.ShellWord(j.Spec.Game)}, j.GameFlags...)
	for _, entrant := range seating {
		words = append(words, "--bot", textio.ShellWord(j.Spec.Bots[entrant]))
	}
	if j.Spec.Seed != DefaultSeed {
		words = append(words, "--seed", fmt.Sprint(j.Spec.Seed))
	}
	return strings.Join(append(words, "--game"), " ")
}

// format returns the oldest version that holds the job. A program that knows only version 1 drops the keys of version 2,
// so the number must keep it from playing such a job: unconfined, say.
func (j Job) format() int {
	s := j.Spec
	first := registry.Spec{Game: s.Game, Settings: s.Settings, Seats: s.Seats, Bots: s.Bots, Seed: s.Seed, MoveTimeout: s.MoveTimeout}
	if reflect.DeepEqual(s, first) && j.Gauntlet == "" {
		return 1
	}
	return Format
}

// Differences lists, in words, what keeps two stamped jobs from sharing a tally. The number of games does not.
func Differences(was, now Job) []string {
	var list []string
	differs := func(what string, was, now any) bool {
		before, after := fmt.Sprint(was), fmt.Sprint(now)
		if before != after {
			list = append(list, fmt.Sprintf("%s was %s, and is now %s", what, before, after))
		}
		return before != after
	}
	if was.Format != was.format() && differs("the format", was.Format, now.Format) || differs("the command", was.Kind, now.Kind) ||
		differs("the game", was.Spec.Game, now.Spec.Game) {
		return list
	}
	differs("the rules version", was.Rules, now.Rules)
	if was.GameHash != now.GameHash {
		list = append(list, fmt.Sprintf("the code of %s has changed: its hash was %.12q, and is now %.12q", now.Spec.Game, was.GameHash, now.GameHash))
	}
	differs("--seed", was.Spec.Seed, now.Spec.Seed)
	differs("the number of seats", was.Spec.Seats, now.Spec.Seats)
	list = append(list, settingDifferences("", was.Spec.Settings, now.Spec.Settings)...)
	if !differs("the list of bots", quotedAsStored(was.Spec.Bots), quotedAsStored(now.Spec.Bots)) {
		for i, bot := range now.Spec.Bots {
			ownBefore, othersBefore := botref.SplitHash(hashOf(was, i))
			own, others := botref.SplitHash(hashOf(now, i))
			switch {
			case slices.Index(now.Spec.Bots, bot) < i:
			case ownBefore != own:
				list = append(list, fmt.Sprintf("the file of bot %s has changed: its hash was %.12q, and is now %.12q", bot, ownBefore, own))
			case othersBefore != others && was.HashFormat != 0:
				list = append(list, fmt.Sprintf("a file that bot %s imports or declares has changed: their hash was %.12q, and is now %.12q",
					bot, othersBefore, others))
			}
		}
	}
	differs("--move-timeout", cmp.Or(was.Spec.MoveTimeout, registry.DefaultMoveTimeout), cmp.Or(now.Spec.MoveTimeout, registry.DefaultMoveTimeout))
	differs("--setup-timeout", cmp.Or(was.Spec.SetupTimeout, extern.DefaultSetupTimeout), cmp.Or(now.Spec.SetupTimeout, extern.DefaultSetupTimeout))
	differs("--game-time", limitText(was.Spec.GameTime, time.Duration.String), limitText(now.Spec.GameTime, time.Duration.String))
	differs("--memory-limit", limitText(was.Spec.MemoryLimit, textio.Size), limitText(now.Spec.MemoryLimit, textio.Size))
	differs("--confine", was.Spec.Confine, now.Spec.Confine)
	differs("--fuel", cmp.Or(was.Spec.Fuel, wasm.DefaultFuel), cmp.Or(now.Spec.Fuel, wasm.DefaultFuel))
	differs("--openings", was.Spec.Openings, now.Spec.Openings)
	differs("--gauntlet", cmp.Or(was.Gauntlet, "not set"), cmp.Or(now.Gauntlet, "not set"))
	differs("--precision", orUnset(was.Precision), orUnset(now.Precision))
	differs("--margin", orUnset(was.Test.Margin), orUnset(now.Test.Margin))
	differs("--normalized", was.Test.Normalized, now.Test.Normalized)
	differs("--alpha", orUnset(was.Test.Alpha), orUnset(now.Test.Alpha))
	differs("--beta", orUnset(was.Test.Beta), orUnset(now.Test.Beta))
	return list
}

// SameSettings reports whether two jobs are of one mode of a game.
func SameSettings(a, b Job) bool {
	return settingDifferences("", a.Spec.Settings, b.Spec.Settings) == nil
}

func limitText[T time.Duration | uint64](limit T, text func(T) string) string {
	if limit == 0 {
		return "not set"
	}
	return text(limit)
}

// quotedAsStored replaces the bytes of a file's name that are not UTF-8, as JSON does.
func quotedAsStored(names []string) string {
	stored := make([]string, len(names))
	for i, name := range names {
		stored[i] = string([]rune(name))
	}
	return fmt.Sprintf("%q", stored)
}

func hashOf(j Job, bot int) string {
	if bot < len(j.Hashes) {
		return j.Hashes[bot]
	}
	return ""
}

func orUnset(value float64) any {
	if value == 0 {
		return "not set"
	}
	return value
}

// settingDifferences walks two JSON values, and names the innermost keys at which they differ.
func settingDifferences(path string, was, now json.RawMessage) (list []string) {
	var before, after map[string]json.RawMessage
	if json.Unmarshal(was, &before) == nil && json.Unmarshal(now, &after) == nil && before != nil && after != nil {
		both := maps.Clone(before)
		maps.Copy(both, after)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			list = append(list, settingDifferences(strings.TrimPrefix(path+"."+key, "."), before[key], after[key])...)
		}
		return list
	}
	const longest = 40
	switch before, after := compact(was), compact(now); {
	case before == after, refersTo(now, was), refersTo(was, now):
		return nil
	case len(before) > longest || len(after) > longest:
		return []string{fmt.Sprintf("the setting %s has changed", path)}
	default:
		return []string{fmt.Sprintf("the setting %s was %s, and is now %s", path, before, after)}
	}
}

// refersTo reports whether one JSON value is the reference that stands for another.
func refersTo(reference, value json.RawMessage) bool {
	var text string
	return len(value) > len(reference) && json.Unmarshal(value, &text) == nil && string(reference) == strconv.Quote(registry.Reference([]byte(text)))
}

func compact(value json.RawMessage) string {
	text, err := json.Marshal(value)
	if err != nil || value == nil {
		return "not set"
	}
	return string(text)
}
