package cli

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/outside"
	"github.com/playout/playout/internal/textio"
)

const maxSweepValues = 200

// A sweep is the flag --sweep: a setting, and the values for each of which a command's job is carried out.
type sweep struct {
	name    string
	values  []string
	current *job.Setting
}

func (s *sweep) addTo(flags *pflag.FlagSet) {
	flags.Func("sweep", "repeat the command for each value of a `SETTING`: NAME=A,B,C or NAME=LOW:HIGH[:STEP]; "+
		"@NAME is a parameter of the first bot", func(text string) (err error) {
		if s.values != nil {
			return errors.New("one setting can be swept at a time")
		}
		s.name, s.values, err = parseSweep(text)
		return err
	})
}

// The exponent is short, since the numbers are exact.
var sweepRange = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?(:[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?){1,2}$`)

func parseSweep(text string) (name string, values []string, err error) {
	name, list, _ := strings.Cut(text, "=")
	separator := ","
	if strings.Contains(list, "|") { // for values that hold commas
		separator = "|"
	}
	if bare := strings.ReplaceAll(list, " ", ""); sweepRange.MatchString(bare) {
		values, err = steps(strings.Split(bare, ":"))
	} else {
		for value := range strings.SplitSeq(list, separator) {
			values = append(values, strings.TrimSpace(value))
		}
	}
	switch name = strings.TrimLeft(strings.TrimSpace(name), "-"); {
	case err != nil:
	case name == "" || len(values) < 2 || slices.Contains(values, ""):
		err = errors.New("write a name and several values, as in NAME=1,2,4 or NAME=0:6 or NAME=0:1:0.25")
	case len(values) > maxSweepValues:
		err = fmt.Errorf("a sweep has at most %d values: give fewer, or a larger step", maxSweepValues)
	}
	return name, values, err
}

// steps lists LOW:HIGH:STEP, or just over the limit of it. The default step is 1 between whole numbers, and else a tenth.
func steps(parts []string) (values []string, err error) {
	var numbers []*big.Rat
	for _, part := range parts {
		number, ok := new(big.Rat).SetString(part)
		if !ok {
			return nil, fmt.Errorf("%s is not a number", textio.Quote(part))
		}
		numbers = append(numbers, number)
	}
	at, high, step := numbers[0], numbers[1], big.NewRat(1, 1)
	if len(numbers) == 3 {
		step = numbers[2]
	} else if strings.Contains(parts[0]+parts[1], ".") || !at.IsInt() || !high.IsInt() {
		step.Quo(step.Sub(high, at), big.NewRat(10, 1))
	}
	if at.Cmp(high) >= 0 || step.Sign() <= 0 {
		return nil, errors.New("the low end must come first and be below the high end, and the step must be above 0")
	}
	for ; at.Cmp(high) <= 0 && len(values) <= maxSweepValues; at.Add(at, step) {
		places, _ := at.FloatPrec()
		values = append(values, at.FloatString(places))
	}
	return values, nil
}

// eachValue sets the flags to each value of the sweep in turn. Without a sweep it calls do once.
func (f *GameFlags) eachValue(do func() error) error {
	if f.sweep.values == nil {
		return do()
	}
	set, err := f.setter(f.sweep.name)
	if err != nil {
		return fmt.Errorf("--sweep: %w", err)
	}
	if slices.Contains(f.replayFlags(), "-") {
		return errors.New("standard input can serve only one value of a sweep: name a file")
	}
	for _, value := range f.sweep.values {
		f.sweep.current = &job.Setting{Name: strings.TrimPrefix(f.sweep.name, "@"), Value: value}
		if err = set(value); err == nil {
			err = do()
		}
		if err != nil {
			return fmt.Errorf("with %s: %w", f.sweep.current, err)
		}
		f.notes = io.Discard // what there was to say about the settings has been said
	}
	return nil
}

// setter finds what a sweep names: a bot's parameter, a flag, or a setting in the text of a game outside Go.
func (f *GameFlags) setter(name string) (func(value string) error, error) {
	with := func(ref botref.Ref, value string) string {
		return ref.With([]botref.Assignment{{Name: strings.TrimPrefix(name, "@"), Value: value}}).Text
	}
	if strings.HasPrefix(name, "@") {
		if len(f.Bots) == 0 || f.cmd.Flags().Lookup("gauntlet") != nil {
			return nil, fmt.Errorf("%s is a parameter of the first --bot of run or compare; in a tournament write --bot 'BOT%[1]s=A|B|C'", name)
		}
		ref, err := botref.Parse(f.Bots[0])
		return func(value string) error {
			f.Bots = slices.Concat([]string{with(ref, value)}, f.Bots[1:])
			return nil
		}, err
	}
	names := []string{"seats", "openings"}
	f.own.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	at, err := textio.Choose("setting", strings.ReplaceAll(name, "_", "-"), names)
	if err != nil && engine.IsProgram(f.Game.Name) {
		ref, err := botref.Parse(f.Game.Name)
		return func(value string) error {
			f.Game = outside.Game(with(ref, value))
			return nil
		}, err
	} else if err != nil {
		return nil, fmt.Errorf("%w\nFor a parameter of the first bot, write @%s", err, name)
	}
	flag := f.cmd.Flags().Lookup(names[at])
	if flag.Changed {
		return nil, fmt.Errorf("%s is swept, so leave --%[1]s out", flag.Name)
	}
	f.sweep.name = flag.Name
	return func(value string) error {
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			if err := list.Replace(nil); err != nil {
				return err
			}
		}
		return f.cmd.Flags().Set(flag.Name, value)
	}, nil
}

// swept makes a function that opens a command's jobs do so for each value of the sweep.
func (f *GameFlags) swept(open func() ([]*job.Work, error)) (works []*job.Work, err error) {
	err = f.eachValue(func() error {
		more, err := open()
		works = append(works, more...)
		return err
	})
	return works, err
}
