package cmdkit

import (
	"strconv"

	"github.com/spf13/pflag"
)

const seedAnnotation = "suggested_seed"

// SuggestSeed records that the file which a flag names gives a seed. A command takes that where it has no --seed.
func SuggestSeed(flags *pflag.FlagSet, name string, seed uint64) {
	_ = flags.SetAnnotation(name, seedAnnotation, []string{strconv.FormatUint(seed, 10)})
}

// SuggestedSeed returns what SuggestSeed recorded for any of the flags.
func SuggestedSeed(flags *pflag.FlagSet) (seed uint64, ok bool) {
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, text := range flag.Annotations[seedAnnotation] {
			seed, _ = strconv.ParseUint(text, 10, 64)
			ok = true
		}
	})
	return seed, ok
}
