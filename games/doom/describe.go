package doomgame

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/doom"
)

// A description is the environment that ViZDoom makes of a .cfg file.
type description struct {
	Format       int             `json:"format"`
	File         string          `json:"file"` // absolute; empty for one of ViZDoom's own
	Scenario     doom.Scenario   `json:"scenario"`
	Buttons      doom.ButtonList `json:"buttons"`
	Skill        int             `json:"skill"`
	StartTime    int             `json:"start_time"`
	Timeout      int             `json:"timeout"`
	LivingReward float64         `json:"living_reward"`
	DeathPenalty float64         `json:"death_penalty"`
	KillReward   float64         `json:"kill_reward"`       // in all
	ExtraKill    float64         `json:"extra_kill_reward"` // the part that the scenario's script does not pay
	Seed         *uint64         `json:"seed"`
	Kinds        []string        `json:"kinds"`
	Walls        [][4]float64    `json:"walls"` // those that stop sight, from one end to the other
	*doom.Display
}

func describeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "config FILE [KEY=VALUE]...",
		Short: "Print, as JSON, the environment that ViZDoom makes of a .cfg file",
		Long: "Print, as JSON, the environment that ViZDoom makes of a .cfg file, or why it cannot be honoured.\n\n" +
			"FILE may be the name of one of ViZDoom's own, such as basic.cfg. Each KEY=VALUE is one more line of it.",
		Example: "  playout doom config basic.cfg screen_format=GRAY8",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := describe(args[0], args[1:])
			if err != nil {
				return cmdkit.Usage(err)
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(d)
		},
	}
}

func describe(name string, lines []string) (*description, error) {
	for _, line := range lines {
		if err := checkLine(line); err != nil {
			return nil, err
		}
	}
	text, file, err := findConfig(name)
	if err != nil {
		return nil, err
	}
	d, err := describeText(strings.Join(append([]string{text}, lines...), "\n"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if d.File = file; file != "" && d.hasAnotherWAD() {
		d.Notes = append(d.Notes, fmt.Sprintf("%s is not ViZDoom 1.2.5's, whose map and script are used in its place", textio.Quote(d.WAD)))
	}
	return d, nil
}

// wadChecksums holds the CRC-32 of ViZDoom 1.2.5's file for each scenario.
var wadChecksums = [...]uint32{0x2a1025f9, 0xa56ce335, 0x191ad34b, 0x43993483, 0xab63e7dd, 0x3daf3562, 0xbdd95223, 0x1c4951ce}

// hasAnotherWAD tells whether the file names a WAD that is there and has been edited.
func (d *description) hasAnotherWAD() bool {
	path := d.WAD
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(d.File), path)
	}
	wad, err := textio.OpenBytes(path)
	if err != nil {
		return false
	}
	defer wad.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, io.LimitReader(wad, doom.MaxConfigSize))
	return err == nil && sum.Sum32() != wadChecksums[d.Scenario]
}

// checkLine is stricter than the reader of files, since a keyword that is not known is a slip.
func checkLine(line string) error {
	const ignored = ", and is ignored"
	config, err := doom.ParseConfig(line)
	if err == nil && config.Scenario != nil {
		return errors.New("the scenario comes from the file: leave doom_scenario_path out")
	} else if err == nil {
		var display *doom.Display
		if display, err = config.Display(); err == nil && len(display.Notes) > 0 && strings.HasSuffix(display.Notes[0], ignored) {
			err = errors.New(strings.TrimSuffix(display.Notes[0], ignored))
		}
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "line 1: "))
	}
	return nil
}

// findConfig looks where ViZDoom does: at the path, then in ./scenarios, then among its own files.
func findConfig(name string) (text, file string, err error) {
	stem := strings.TrimSuffix(strings.ToLower(name), ".cfg")
	for _, path := range []string{name, filepath.Join("scenarios", stem+".cfg")} {
		if data, err := textio.ReadFile(path, doom.MaxConfigSize); err == nil {
			file, err = filepath.Abs(path)
			return string(data), file, err
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", "", err
		}
	}
	for _, scenario := range doom.Scenarios() {
		if scenario.String() == stem {
			return stockConfig(scenario), "", nil
		}
	}
	return "", "", fmt.Errorf("there is no file %s: give a path, or one of %s.cfg", textio.Quote(name),
		strings.Join(doomScenarios(), ".cfg, "))
}

// stockConfig has the meaning of ViZDoom's own file for a scenario.
func stockConfig(scenario doom.Scenario) string {
	shown := map[doom.Scenario]struct {
		variables   string
		hud, weapon bool
	}{
		doom.Basic:           {"AMMO2", true, true},
		doom.DeadlyCorridor:  {"HEALTH", true, true},
		doom.DefendTheCenter: {"AMMO2 HEALTH", true, true},
		doom.DefendTheLine:   {"AMMO2 HEALTH", true, true},
		doom.HealthGathering: {"HEALTH", false, false},
		doom.MyWayHome:       {"AMMO0", false, true},
		doom.PredictPosition: {"", false, true},
		doom.TakeCover:       {"HEALTH", false, false},
	}[scenario]
	s := doom.Defaults(scenario, doom.Current)
	var text strings.Builder
	for _, line := range [][2]any{
		{"doom_scenario_path", scenario}, {"available_buttons", s.Buttons}, {"doom_skill", s.Skill},
		{"episode_start_time", s.StartTime}, {"episode_timeout", s.Timeout}, {"living_reward", s.Rewards.Living},
		{"death_penalty", s.Rewards.DeathPenalty}, {"game_args", "+sv_noautoaim 1"},
		{"available_game_variables", shown.variables}, {"render_hud", shown.hud}, {"render_weapon", shown.weapon},
	} {
		fmt.Fprintf(&text, "%v = %v\n", line[0], line[1])
	}
	return text.String()
}

func describeText(text string) (*description, error) {
	config, err := doom.ParseConfig(text)
	if err != nil {
		return nil, err
	}
	if config.Scenario == nil {
		return nil, errors.New("it has no doom_scenario_path: add one, such as doom_scenario_path = basic.wad")
	}
	display, err := config.Display()
	if err != nil {
		return nil, err
	}
	s := doom.ViZDoomDefaults(*config.Scenario, doom.Current)
	scripted := s.Rewards.Kill
	if config.Apply(&s); len(s.Buttons) == 0 {
		s.Buttons = doom.ButtonList{}
		display.Notes = append(display.Notes, "it leaves out available_buttons, so the only action is to press nothing")
	}
	var walls [][4]float64
	for _, line := range s.Scenario.Lines() {
		if line.Barrier == doom.Solid {
			walls = append(walls, [4]float64{line.X1, line.Y1, line.X2, line.Y2})
		}
	}
	return &description{
		Format: 1, Scenario: s.Scenario, Buttons: s.Buttons, Skill: s.Skill, StartTime: s.StartTime, Timeout: s.Timeout,
		LivingReward: s.Rewards.Living, DeathPenalty: s.Rewards.DeathPenalty, KillReward: s.Rewards.Kill,
		ExtraKill: s.Rewards.Kill - scripted, Seed: config.Seed, Kinds: doom.KindNames(), Walls: walls, Display: display,
	}, nil
}
