package battleshipgame

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

// boardFlags adds the flags for the board, the fleet and silent sinks. Those that are given override some rules.
func boardFlags(flags *pflag.FlagSet) (override func(battleship.Rules) (battleship.Rules, error)) {
	size := flags.String("size", "10x10", "the board, as `COLUMNSxROWS` or one number, up to 26x26")
	fleet := flags.String("fleet", "5,4,3,3,2", "the `SHIPS`, each a size or NAME:SIZE")
	noTouch := switchFlag(flags, "no-touch", "ships may not touch, even at a corner")
	silent := switchFlag(flags, "silent", "sinks are not announced")
	return func(rules battleship.Rules) (_ battleship.Rules, err error) {
		noTouch(&rules.NoTouch)
		if silent(&rules.Silent); rules.Silent {
			rules.Announce = ""
		}
		columns, rows, both := strings.Cut(strings.ToLower(*size), "x")
		if !both {
			rows = columns
		}
		var widthErr, heightErr error
		rules.Width, widthErr = strconv.Atoi(strings.TrimSpace(columns))
		rules.Height, heightErr = strconv.Atoi(strings.TrimSpace(rows))
		if errors.Join(widthErr, heightErr) != nil {
			return rules, fmt.Errorf("--size is %s: write it like 10x10", textio.Quote(*size))
		}
		if flags.Changed("fleet") {
			if rules.Fleet, err = battleship.ParseFleet(*fleet); err != nil {
				return rules, fmt.Errorf("--fleet: %w", err)
			}
		}
		return rules, nil
	}
}

// switchFlag adds a flag that, if it is given, turns a rule on, or off as in --again=false.
func switchFlag(flags *pflag.FlagSet, name, usage string) (override func(rule *bool)) {
	on := flags.Bool(name, false, usage)
	return func(rule *bool) {
		if flags.Changed(name) {
			*rule = *on
		}
	}
}

// rulesFlags adds boardFlags and the house rules.
func rulesFlags(flags *pflag.FlagSet) (read func() (battleship.Rules, error)) {
	preset := flags.String("rules", "", "start from the rules of this `NAME`, which other flags override: russian, hasbro or salvo")
	board := boardFlags(flags)
	announce := flags.String("announce", "name", "`WHAT` is told of a ship that sinks: name, size, sunk (only that one did) or none")
	nameHits := switchFlag(flags, "name-hits", "a hit names its ship")
	again := switchFlag(flags, "again", "a hit earns another shot")
	salvo := switchFlag(flags, "salvo", "a turn is one shot for each of your ships afloat, all answered after the last")
	return func() (rules battleship.Rules, err error) {
		if rules = battleship.Standard(); flags.Changed("rules") {
			if rules, err = battleship.Preset(*preset); err != nil {
				return rules, fmt.Errorf("--rules: %w", err)
			}
		}
		nameHits(&rules.NameHits)
		again(&rules.Again)
		salvo(&rules.Salvo)
		if rules, err = board(rules); err != nil || !flags.Changed("announce") {
			return rules, err
		}
		silent := rules.Silent
		if err := rules.SetAnnounces(*announce); err != nil {
			return rules, fmt.Errorf("--announce: %w", err)
		} else if silent && !rules.Silent {
			return rules, errors.New("--silent means --announce none: give only one of the two")
		}
		return rules, nil
	}
}

// shotsPerTurnFlag adds --shots-per-turn, which reads as 0 unless it is given.
func shotsPerTurnFlag(flags *pflag.FlagSet, usage string) (read func() (int, error)) {
	var shots int
	cmdkit.IntVar(flags, &shots, "shots-per-turn", usage)
	return func() (int, error) {
		if flags.Changed("shots-per-turn") && shots < 1 {
			return 0, errors.New("--shots-per-turn must be at least 1")
		}
		return shots, nil
	}
}

// settingsFlags adds all the game's flags.
func settingsFlags(flags *pflag.FlagSet, defaultMode string) (read func() (battleship.Settings, error)) {
	mode := flags.String("mode", defaultMode, "the `MODE`: solo or duel")
	readRules := rulesFlags(flags)
	readShots := shotsPerTurnFlag(flags, "shots in each turn of a duel (default 1), or in a solo salvo (default one for each ship)")
	noSpysubs := switchFlag(flags, "no-spysubs", "no bonus shots in a duel when a ship sinks")
	return func() (s battleship.Settings, err error) {
		i, err := textio.Choose("mode", *mode, []string{"solo", "duel"})
		if err != nil {
			return s, fmt.Errorf("--mode: %w", err)
		}
		s.Duel, s.NoSpysubs = i == 1, flags.Changed("rules")
		noSpysubs(&s.NoSpysubs)
		if s.ShotsPerTurn, err = readShots(); err != nil {
			return s, err
		}
		if s.Rules, err = readRules(); err != nil {
			return s, err
		}
		if s.ShotsPerTurn == 0 && !s.Salvo {
			s.ShotsPerTurn = 1
		} else if s.ShotsPerTurn == 0 && !s.Duel {
			s.ShotsPerTurn = len(s.Fleet)
		}
		return s, s.Validate()
	}
}
