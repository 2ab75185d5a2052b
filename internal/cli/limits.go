package cli

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

func addLimitFlags(flags *pflag.FlagSet, limits *registry.Limits) {
	timeFlag := func(value *time.Duration, name, usage string) {
		flags.Func(name, usage, func(text string) (err error) {
			*value, err = cmdkit.ParseTimeout(text)
			return err
		})
	}
	timeFlag(&limits.SetupTimeout, "setup-timeout",
		"the `TIME` that a Python or Ruby bot's constructor has in each game (default "+extern.DefaultSetupTimeout.String()+")")
	timeFlag(&limits.GameTime, "game-time", "the CPU `TIME` that a bot in another process has for a whole game (default no limit)")
	flags.Func("memory-limit", "the `SIZE` of an outside bot's memory, such as 512MB "+
		"(default 256MB for WebAssembly, 1GB for a confined process, and otherwise no limit)", func(text string) (err error) {
		if limits.MemoryLimit, err = textio.ParseSize(text); err == nil && limits.MemoryLimit < 1<<20 {
			err = errors.New("it must be at least 1MB: give it a unit, as in 256MB")
		}
		return err
	})
	flags.BoolVar(&limits.Confine, "confine", false, "keep outside bots from all files but their own, the network and other processes")
}

// limitFlags returns the words that set these limits.
func limitFlags(limits registry.Limits) (words []string) {
	if limits.SetupTimeout != 0 {
		words = append(words, "--setup-timeout", limits.SetupTimeout.String())
	}
	if limits.GameTime != 0 {
		words = append(words, "--game-time", limits.GameTime.String())
	}
	if limits.MemoryLimit != 0 {
		words = append(words, "--memory-limit", textio.Size(limits.MemoryLimit))
	}
	if limits.Confine {
		words = append(words, "--confine")
	}
	return words
}
