package doomgame

import (
	"fmt"
	"io"
	"strings"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/doom"
)

// configDefaults are the values of --config-defaults.
var configDefaults = []string{"scenario", "vizdoom"}

// A configFile is the ViZDoom file of --config, with the flags that override it.
type configFile struct {
	name      string
	overrides *doomOverrides
	notes     io.Writer

	*doom.Config
}

func (f *configFile) note(format string, args ...any) {
	fmt.Fprintln(f.notes, textio.Printable(f.name+": "+fmt.Sprintf(format, args...)))
}

// settings reads the file, given the scenario and the preset of the flags, and the value of --config-defaults.
func (f *configFile) settings(s doom.Settings, whose string) (_ doom.Settings, err error) {
	flags := f.overrides.flags
	if flags.Changed("config-defaults") {
		at, err := textio.Choose("source of defaults", whose, configDefaults)
		if err != nil {
			return s, fmt.Errorf("--config-defaults: %w", err)
		}
		whose = configDefaults[at]
	}
	if err := f.read(); err != nil {
		return s, err
	}
	switch named := flags.Changed("scenario"); {
	case f.Scenario == nil && !named:
		return s, fmt.Errorf("%s has no doom_scenario_path: add one, or give --scenario", f.name)
	case !named:
		s.Scenario = *f.Scenario
	case f.Scenario != nil && *f.Scenario != s.Scenario:
		return s, fmt.Errorf("--scenario is %s, but %s is for %s: leave --scenario out", s.Scenario, f.name, f.Scenario)
	}
	if f.Seed != nil {
		cmdkit.SuggestSeed(flags, "config", *f.Seed)
	}

	ours, theirs := doom.Defaults(s.Scenario, s.Preset), doom.ViZDoomDefaults(s.Scenario, s.Preset)
	f.Apply(&ours)
	f.Apply(&theirs)
	if err := ours.Validate(); err != nil && !flags.Changed("buttons") {
		return s, fmt.Errorf("%s: %w", f.name, err)
	}
	// ViZDoom's users may add buttons in code. A game without any is of no use.
	noButtons := len(theirs.Buttons) == 0 && !flags.Changed("buttons")
	if noButtons {
		theirs.Buttons = ours.Buttons
	}
	if ours, err = f.overrides.over(ours); err != nil {
		return s, err
	}
	if theirs, err = f.overrides.over(theirs); err != nil || whose == "scenario" {
		return ours, err
	}
	if noButtons {
		f.note("note: it leaves out available_buttons, so the scenario's are used, where ViZDoom would have none")
	}
	if whose == "vizdoom" {
		return theirs, nil
	}
	if list := differences(ours, theirs); list != nil {
		f.note("note: what it leaves out has the scenario's value: %s. To take ViZDoom's, add --config-defaults vizdoom",
			strings.Join(list, ", "))
	}
	return ours, nil
}

func (f *configFile) read() error {
	text, err := textio.ReadFile(f.name, doom.MaxConfigSize)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	if f.Config, err = doom.ParseConfig(string(text)); err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	for _, sentence := range f.Ignored {
		f.note("%s", sentence)
	}
	return nil
}

// differences names, by ViZDoom's keys, the settings that depend on whose defaults are taken.
func differences(ours, theirs doom.Settings) (list []string) {
	compare := func(key string, ours, theirs any) {
		if fmt.Sprint(ours) != fmt.Sprint(theirs) {
			list = append(list, fmt.Sprintf("%s = %v (%v in ViZDoom)", key, ours, theirs))
		}
	}
	compare("living_reward", ours.Rewards.Living, theirs.Rewards.Living)
	compare("death_penalty", ours.Rewards.DeathPenalty, theirs.Rewards.DeathPenalty)
	compare("episode_timeout", ours.Timeout, theirs.Timeout)
	compare("episode_start_time", ours.StartTime, theirs.StartTime)
	compare("doom_skill", ours.Skill, theirs.Skill)
	compare("available_buttons", ours.Buttons, theirs.Buttons)
	return list
}
