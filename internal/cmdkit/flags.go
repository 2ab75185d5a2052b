package cmdkit

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/exp/constraints"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
)

// IntVar adds a flag for a count that may be typed as 1000000, 1_000_000, 1e6 or 1M. Its default is the present value.
func IntVar[N constraints.Integer](flags *pflag.FlagSet, value *N, name, usage string) {
	flags.Var(countFlag[N]{value}, name, usage)
}

type countFlag[N constraints.Integer] struct{ value *N }

func (f countFlag[N]) Type() string { return "N" }

func (f countFlag[N]) String() string { return strconv.FormatUint(uint64(*f.value), 10) }

func (f countFlag[N]) Set(text string) error {
	if strings.HasPrefix(text, "-") {
		return errors.New("it cannot be negative")
	}
	count, err := textio.ParseCount(text)
	if err != nil {
		return err
	}
	if n := N(count); n < 0 || uint64(n) != count || ^N(0) < 0 && count > math.MaxInt32 {
		return errors.New("it is too large")
	}
	*f.value = N(count)
	return nil
}

// DefaultSeed is the seed of a command that names none.
const DefaultSeed = job.DefaultSeed

const maxWorkers = 1024

// CheckWorkers checks a command's --workers flag, whose default of 0 stands for one worker on each core.
func CheckWorkers(cmd *cobra.Command, workers int) error {
	if cmd.Flags().Changed("workers") && (workers < 1 || workers > maxWorkers) {
		return Usagef("--workers is %d: it must be from 1 to %d", workers, maxWorkers)
	}
	return nil
}

// ParseTimeout reads a time such as 200ms or 2s. A bare number counts seconds.
func ParseTimeout(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil || limit < time.Millisecond {
		return 0, errors.New("it must be a time of at least 1ms, such as 200ms or 2s")
	}
	return limit, nil
}
