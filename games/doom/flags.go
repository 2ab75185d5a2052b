package doomgame

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/doom"
)

// doomOverrides are the flags that change a scenario's defaults. Each is applied only if the user set it.
type doomOverrides struct {
	flags *pflag.FlagSet
	apply []func(s *doom.Settings) error
}

func (o *doomOverrides) when(name string, apply func(s *doom.Settings) error) {
	o.apply = append(o.apply, func(s *doom.Settings) error {
		if !o.flags.Changed(name) {
			return nil
		}
		if err := apply(s); err != nil {
			return fmt.Errorf("--%s: %w", name, err)
		}
		if err := s.Validate(); err != nil {
			return fmt.Errorf("--%s: %w", name, err)
		}
		return nil
	})
}

func (o *doomOverrides) count(name string, shown int, usage string, field func(s *doom.Settings) *int) {
	cmdkit.IntVar(o.flags, &shown, name, usage)
	o.when(name, func(s *doom.Settings) error { *field(s) = shown; return nil })
}

func (o *doomOverrides) number(name string, shown float64, usage string, field func(s *doom.Settings) *float64) {
	o.flags.Float64Var(&shown, name, shown, usage)
	o.when(name, func(s *doom.Settings) error { *field(s) = shown; return nil })
}

func (o *doomOverrides) toggle(name, usage string, field func(s *doom.Settings) *bool) {
	on := o.flags.Bool(name, false, usage)
	o.when(name, func(s *doom.Settings) error { *field(s) = *on; return nil })
}

func (o *doomOverrides) text(name, shown, usage string, read func(s *doom.Settings, text string) error) {
	o.flags.StringVar(&shown, name, shown, usage)
	o.when(name, func(s *doom.Settings) error { return read(s, shown) })
}

func addDoomOverrides(flags *pflag.FlagSet) *doomOverrides {
	type settings = *doom.Settings
	const own = " (default: the scenario's)"
	o, usual := &doomOverrides{flags: flags}, doom.Defaults(doom.Basic, doom.Current)
	o.text("buttons", "", "the available buttons, as a `LIST` such as TURN_LEFT,TURN_RIGHT,ATTACK"+own,
		func(s settings, text string) (err error) {
			s.Buttons, err = doom.ParseButtonList(text)
			return err
		})
	o.count("frame-skip", usual.FrameSkip, "tics for which each action is held", func(s settings) *int { return &s.FrameSkip })
	o.count("timeout", 0, fmt.Sprintf("tics in an episode; 0 leaves only the cap of %s", textio.Grouped(doom.TicCap))+own,
		func(s settings) *int { return &s.Timeout })
	o.count("start-time", 0, "tics that pass before the first action"+own, func(s settings) *int { return &s.StartTime })
	o.count("skill", 0, "from 1 to 5"+own, func(s settings) *int { return &s.Skill })

	reward := func(name, usage string, field func(s settings) *float64) { o.number(name, 0, usage+own, field) }
	reward("living-reward", "`POINTS` for each tic", func(s settings) *float64 { return &s.Rewards.Living })
	reward("death-penalty", "`POINTS` taken away on death", func(s settings) *float64 { return &s.Rewards.DeathPenalty })
	reward("kill-reward", "`POINTS` for a monster's death", func(s settings) *float64 { return &s.Rewards.Kill })
	reward("shot-reward", "`POINTS` for each shot", func(s settings) *float64 { return &s.Rewards.Shot })
	reward("miss-reward", "`POINTS` for each shot that misses", func(s settings) *float64 { return &s.Rewards.Miss })
	reward("vest-reward", "`POINTS` for taking the vest", func(s settings) *float64 { return &s.Rewards.Vest })
	reward("medkit-reward", "`POINTS` for each medkit", func(s settings) *float64 { return &s.Rewards.Medkit })
	reward("progress-reward", "`POINTS` for each unit gained in deadly_corridor",
		func(s settings) *float64 { return &s.Rewards.Progress })

	o.text("observe", usual.Sense.String(), "`WHAT` a bot sees besides the game variables: objects, rays or frame",
		func(s settings, text string) error { return s.Sense.UnmarshalText([]byte(text)) })
	o.number("fov", usual.FieldOfView, "the field of view in `DEGREES`", func(s settings) *float64 { return &s.FieldOfView })
	o.count("rays", usual.Rays, "rays in the fan of --observe rays", func(s settings) *int { return &s.Rays })
	o.text("frame-size", fmt.Sprintf("%dx%d", usual.Width, usual.Height), "the `SIZE` for --observe frame", readFrameSize)
	o.text("camera", usual.Camera.String(), "`WHOSE` projection and depth the frames have: playout or vizdoom",
		func(s settings, text string) error { return s.Camera.UnmarshalText([]byte(text)) })
	o.toggle("status-bar", "leave room in frames for Doom's status bar", func(s settings) *bool { return &s.StatusBar })
	o.toggle("weapon", "show the weapon in frames", func(s settings) *bool { return &s.Weapon })
	o.text("variables", "", "ViZDoom's game variables for a learner, as a `LIST` such as AMMO2,HEALTH",
		func(s settings, text string) (err error) {
			s.Variables, err = doom.ParseVariables(text)
			return err
		})
	return o
}

func readFrameSize(s *doom.Settings, text string) error {
	width, height, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "x")
	var widthErr, heightErr error
	s.Width, widthErr = strconv.Atoi(width)
	if s.Height, heightErr = strconv.Atoi(height); widthErr != nil || heightErr != nil {
		return fmt.Errorf("%s is not a size: write it like 160x120", textio.Quote(text))
	}
	return nil
}

func doomScenarios() (names []string) {
	for _, scenario := range doom.Scenarios() {
		names = append(names, scenario.String())
	}
	return names
}

// doomFlags layers the settings: the preset's defaults, then the file, then the other flags.
func doomFlags(flags *pflag.FlagSet) func(io.Writer) (doom.Settings, error) {
	scenarioName := flags.String("scenario", doom.Basic.String(), "the `NAME` of the scenario: "+strings.Join(doomScenarios(), ", "))
	presetName := flags.String("preset", doom.Current.String(),
		"the `NAME` of the rules: current (ViZDoom today) or classic (its older description)")
	file := flags.String("config", "", "read settings from a ViZDoom .cfg `FILE`; other flags override it")
	defaultsName := flags.String("config-defaults", "",
		"`WHOSE` value a key has that the file leaves out: scenario or vizdoom (default scenario, with a note where they differ)")
	overrides := addDoomOverrides(flags)

	return func(notes io.Writer) (s doom.Settings, err error) {
		if err := s.Scenario.UnmarshalText([]byte(*scenarioName)); err != nil {
			return s, fmt.Errorf("--scenario: %w", err)
		}
		if err := s.Preset.UnmarshalText([]byte(*presetName)); err != nil {
			return s, fmt.Errorf("--preset: %w", err)
		}
		if flags.Changed("config") {
			return (&configFile{name: *file, overrides: overrides, notes: notes}).settings(s, *defaultsName)
		}
		if flags.Changed("config-defaults") {
			return s, errors.New("--config-defaults is for the keys that a file leaves out: name one with --config")
		}
		return overrides.over(doom.Defaults(s.Scenario, s.Preset))
	}
}

// over returns the settings with the flags applied.
func (o *doomOverrides) over(s doom.Settings) (doom.Settings, error) {
	for _, apply := range o.apply {
		if err := apply(&s); err != nil {
			return s, err
		}
	}
	return s, nil
}
