package doom

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// MaxConfigSize is the limit of a configuration's text, in bytes.
const MaxConfigSize = 1 << 20

// A Config is a ViZDoom .cfg file that has been read.
type Config struct {
	// Scenario is the one that doom_scenario_path names, or nil.
	Scenario *Scenario
	// Seed is the one that the file gives, or nil.
	Seed *uint64
	// Ignored has a sentence, with its line, for each thing asked for that would matter and cannot be honoured, and
	// for each line that is no setting.
	Ignored []string

	changes      []func(*Settings)
	scenarioLine int
	scenarioPath string
	noAutoaim    bool
	shown        []entry  // for Display: the keys that the rules do not read, and the stray lines
	unmet        []string // what ViZDoom would honour, of Ignored
}

// ViZDoomDefaults returns what ViZDoom has before it reads a .cfg file: the rewards that the scenario's script pays,
// and the engine's own values for the rest. Those include no button, so the settings are not valid as they are.
func ViZDoomDefaults(scenario Scenario, preset Preset) Settings {
	s := Defaults(scenario, preset)
	s.Buttons, s.Skill, s.StartTime, s.Timeout = nil, 3, 1, 0
	s.Rewards.Living, s.Rewards.DeathPenalty = 0, 0
	return s
}

// Apply overwrites the settings that the file gives.
func (c *Config) Apply(s *Settings) {
	for _, change := range c.changes {
		change(s)
	}
}

// An entry is one key with its value.
type entry struct {
	line       int
	key, value string // as written, but without braces
	adds, list bool
}

// stray tells whether the line has no key. The value is then the whole line.
func (e entry) stray() bool { return e.key == "" }

func (e entry) strayNote() string {
	return fmt.Sprintf("line %d: %s is not of the form key = value, and is ignored", e.line, textio.Quote(e.value))
}

// plain returns the key in lower case without underscores, and the value without quotes.
func (e entry) plain() (key, value string) {
	return strings.ToLower(strings.ReplaceAll(e.key, "_", "")), strings.Trim(e.value, `"'`)
}

// ParseConfig reads the syntax of ViZDoom's .cfg files: "key = value", "key += value", lists in braces, and comments
// from "#". Keys may have any letter case, with or without underscores. A later line overrides an earlier one. Keys for
// display and sound are left to Display. kill_reward comes on top of what the scenario pays for a kill.
func ParseConfig(text string) (*Config, error) {
	if len(text) > MaxConfigSize {
		return nil, fmt.Errorf("the text is larger than the limit of %s bytes", textio.Grouped(MaxConfigSize))
	}
	entries, err := splitEntries(text)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(entries, func(e entry) bool { return !e.stray() }) {
		return nil, errors.New("there is no setting in it: write lines such as doom_scenario_path = basic.wad")
	}
	c := &Config{}
	for _, e := range entries {
		if err := c.read(e); err != nil {
			return nil, fmt.Errorf("line %d: %s: %w", e.line, textio.Printable(e.key), err)
		}
	}
	if c.Scenario != nil && *c.Scenario == PredictPosition && !c.noAutoaim {
		c.Ignored = append(c.Ignored, fmt.Sprintf("line %d: ViZDoom would help to aim the rocket, and Playout never does: "+
			"add game_args += +sv_noautoaim 1, as ViZDoom's own file has", c.scenarioLine))
		c.unmet = append(c.unmet, c.Ignored[len(c.Ignored)-1])
	}
	return c, nil
}

func splitEntries(text string) ([]entry, error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text), "\n")
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		lines[i] = strings.TrimSpace(line)
	}
	var entries []entry
	for at := 0; at < len(lines); at++ {
		if lines[at] == "" {
			continue
		}
		key, value, found := strings.Cut(lines[at], "=")
		key, adds := strings.CutSuffix(strings.TrimSpace(key), "+")
		e := entry{line: at + 1, key: strings.TrimSpace(key), value: strings.TrimSpace(value), adds: adds}
		if !found || e.key == "" {
			entries = append(entries, entry{line: e.line, value: lines[at]})
			continue
		}
		if e.value == "" { // a list may open on a later line
			next := slices.IndexFunc(lines[at+1:], func(line string) bool { return line != "" })
			if next >= 0 && lines[at+1+next][0] == '{' {
				at += 1 + next
				e.value = lines[at]
			}
		}
		if e.list = strings.HasPrefix(e.value, "{"); e.list {
			parts := []string{e.value[1:]}
			for !strings.ContainsAny(parts[len(parts)-1], "}=") && at+1 < len(lines) {
				at++
				parts = append(parts, lines[at])
			}
			items, rest, closed := strings.Cut(strings.Join(parts, " "), "}")
			if !closed || strings.ContainsAny(items, "{=") {
				return nil, fmt.Errorf("line %d: the list of %s has no closing brace", e.line, textio.Quote(e.key))
			}
			if rest != "" {
				return nil, fmt.Errorf("line %d: %s follows the closing brace", at+1, textio.Quote(rest))
			}
			e.value = items
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// displayKeys are the starts of keys that change nothing in a game without a screen.
var displayKeys = []string{
	"screen", "render", "window", "automap", "audio", "sound", "console", "depthbuffer", "labelsbuffer",
	"notificationsbuffer", "objectsinfo", "sectorsinfo", "ticrate", "vizdoompath", "doomgamepath", "doomconfigpath",
}

// observedVariables are the game variables that every observation holds.
var observedVariables = []string{
	"HEALTH", "KILLCOUNT", "SELECTED_WEAPON_AMMO", "AMMO0", "AMMO2", "AMMO5",
}

func (c *Config) read(e entry) error {
	if e.stray() {
		c.Ignored, c.shown = append(c.Ignored, e.strayNote()), append(c.shown, e)
		return nil
	}
	key, value := e.plain()
	switch key {
	case "availablebuttons":
		return c.readButtons(e)
	case "availablegamevariables":
		c.shown = append(c.shown, e)
		for _, name := range strings.Fields(strings.ReplaceAll(e.value, ",", " ")) {
			if !slices.Contains(observedVariables, strings.ToUpper(name)) {
				c.ignore(e, "names "+textio.Quote(name)+", but observations hold only health, ammunition and kills")
			}
		}
	case "doomscenariopath", "episodetimeout", "episodestarttime", "doomskill", "livingreward", "deathpenalty",
		"deathreward", "killreward", "seed":
		if e.adds || e.list {
			return errors.New("this key takes one value, after a plain =")
		}
		return c.readValue(e.line, key, value)
	case "gameargs":
		c.readGameArgs(e, value)
	case "doommap":
		if !strings.EqualFold(value, "map01") {
			c.cannotMeet(e, "cannot be honoured: each scenario has only map01")
		}
	case "mode":
		if !strings.EqualFold(value, "player") {
			c.cannotMeet(e, "cannot be honoured: the only mode is PLAYER")
		}
	default:
		c.shown = append(c.shown, e)
		if !slices.ContainsFunc(displayKeys, func(start string) bool { return strings.HasPrefix(key, start) }) {
			c.ignore(e, "cannot be honoured, and is ignored")
		}
	}
	return nil
}

func (c *Config) ignore(e entry, why string) {
	c.Ignored = append(c.Ignored, fmt.Sprintf("line %d: %s %s", e.line, textio.Quote(e.key), why))
}

// cannotMeet ignores a key that would change the game in ViZDoom.
func (c *Config) cannotMeet(e entry, why string) {
	c.ignore(e, why)
	c.unmet = append(c.unmet, c.Ignored[len(c.Ignored)-1])
}

func (c *Config) readButtons(e entry) error {
	list, err := ParseButtonList(e.value)
	c.changes = append(c.changes, func(s *Settings) {
		var buttons ButtonList
		if e.adds {
			buttons = slices.Clone(s.Buttons)
		}
		for _, button := range list {
			if buttons.set()&button == 0 {
				buttons = append(buttons, button)
			}
		}
		s.Buttons = buttons
	})
	return err
}

// readGameArgs passes over the one argument in ViZDoom's own files, which turns off what Playout does not have.
func (c *Config) readGameArgs(e entry, value string) {
	args := strings.Join(strings.Fields(strings.ToLower(value)), " ") + " "
	before, after, found := strings.Cut(args, "+sv_noautoaim 1 ")
	c.noAutoaim = found || e.adds && c.noAutoaim
	if strings.TrimSpace(before+after) != "" {
		c.ignore(e, "cannot be honoured, and is ignored")
		c.unmet = append(c.unmet,
			fmt.Sprintf("line %d: %s cannot be honoured: the only argument is +sv_noautoaim 1", e.line, textio.Quote(e.key)))
	}
}

func (c *Config) readValue(line int, key, value string) error {
	if key == "seed" {
		seed, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return fmt.Errorf("%s is not a whole number from 0 to %d", textio.Quote(value), uint64(math.MaxUint64))
		}
		c.Seed = &seed
		return nil
	}
	if key == "doomscenariopath" {
		name := path.Base(strings.ReplaceAll(strings.ToLower(value), `\`, "/"))
		c.Scenario, c.scenarioLine, c.scenarioPath = new(Scenario), line, value
		return c.Scenario.UnmarshalText([]byte(strings.TrimSuffix(name, ".wad")))
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(value, "\u2212", "-"), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return fmt.Errorf("%s is not a number: write it like 300 or -0.25", textio.Quote(value))
	}
	if strings.HasPrefix(key, "episode") || key == "doomskill" {
		if number != math.Trunc(number) || number < 0 || number > MaxTimeout {
			return fmt.Errorf("%s is not a whole number from 0 to %d", textio.Quote(value), MaxTimeout)
		}
	}
	change := map[string]func(*Settings){
		"episodetimeout":   func(s *Settings) { s.Timeout = int(number) },
		"episodestarttime": func(s *Settings) { s.StartTime = max(int(number), 1) }, // as in ViZDoom, 0 means 1
		"doomskill":        func(s *Settings) { s.Skill = int(number) },
		"livingreward":     func(s *Settings) { s.Rewards.Living = number },
		"deathpenalty":     func(s *Settings) { s.Rewards.DeathPenalty = number },
		"deathreward":      func(s *Settings) { s.Rewards.DeathPenalty = 0 - number }, // never -0, which JSON would show
		"killreward":       func(s *Settings) { s.Rewards.Kill = Defaults(s.Scenario, s.Preset).Rewards.Kill + number },
	}[key]
	c.changes = append(c.changes, change)
	trial := Defaults(DeadlyCorridor, Current) // which pays nothing for a kill
	change(&trial)
	return trial.Validate()
}
