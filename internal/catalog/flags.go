package catalog

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/exp/constraints"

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
