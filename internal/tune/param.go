package tune

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// The limits of a search's parameters.
const (
	MaxParams  = 100
	maxChoices = 1000
	maxBound   = 1e15
)

// A Kind is the way in which a parameter varies.
type Kind string

// The kinds of parameter.
const (
	Real   Kind = "real"
	Whole  Kind = "whole"
	Choice Kind = "choice"
)

// A Param is a parameter with the values that a search may give it. Methods see it as a position from 0 to 1.
type Param struct {
	Name    string   `json:"name"`
	Kind    Kind     `json:"kind"`
	Low     float64  `json:"low"`
	High    float64  `json:"high"`
	Log     bool     `json:"log,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Start   string   `json:"start"`

	declared sim.Param
}

// ParseParams reads the texts of --param for a bot with the given parameters. With no texts, it takes every parameter
// for which the bot declares a range.
func ParseParams(texts []string, declared []sim.Param) (params []Param, err error) {
	if len(declared) == 0 {
		return nil, errors.New("the bot has no parameters to tune: give it some, such as a class attribute 'risk = 0.4' in Python")
	}
	var names []string
	for _, d := range declared {
		names = append(names, d.Name)
	}
	if len(texts) == 0 {
		for _, d := range declared {
			if d.Min < d.Max || len(d.Choices) > 1 {
				texts = append(texts, d.Name)
			}
		}
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("the bot declares no ranges: give --param NAME=LOW:HIGH for some of %s", strings.Join(names, ", "))
	} else if len(texts) > MaxParams {
		return nil, fmt.Errorf("%d parameters are too many: name at most %d with --param", len(texts), MaxParams)
	}
	for _, text := range texts {
		name, values, hasValues := strings.Cut(text, "=")
		name = strings.TrimSpace(name)
		at := slices.Index(names, name)
		if at < 0 {
			if at, err = textio.Choose("parameter", name, names); err != nil {
				return nil, fmt.Errorf("--param %s: %w", text, err)
			}
		}
		p := Param{Name: names[at], Start: valueText(declared[at].Value), declared: declared[at]}
		if slices.ContainsFunc(params, func(other Param) bool { return other.Name == p.Name }) {
			return nil, fmt.Errorf("--param names %s twice", p.Name)
		}
		if hasValues {
			err = p.read(values)
		} else {
			err = p.takeDeclared()
		}
		if err != nil {
			return nil, fmt.Errorf("--param %s: %w", text, err)
		}
		params = append(params, p)
	}
	return params, nil
}

func valueText(value any) string {
	if number, ok := value.(float64); ok && (number == 0 || math.Abs(number) >= 1e-4 && math.Abs(number) < maxBound) {
		return strconv.FormatFloat(number+0, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// Typed returns a value in the type of the bot's default.
func (p *Param) Typed(value string) (any, error) {
	return botref.Ref{Params: []botref.Assignment{{Name: p.Name, Value: value}}}.Value(p.declared)
}

func (p *Param) isNumber() bool {
	switch p.declared.Value.(type) {
	case int, float64:
		return true
	}
	return false
}

func (p *Param) takeDeclared() error {
	d := p.declared
	var choices []string
	for _, choice := range d.Choices {
		choices = append(choices, valueText(choice))
	}
	_, isBool := d.Value.(bool)
	switch {
	case choices != nil:
		return p.setChoices(choices)
	case isBool:
		return p.setChoices([]string{"false", "true"})
	case d.Min < d.Max && p.isNumber():
		return p.setRange(d.Min, d.Max, d.Log)
	}
	return fmt.Errorf("the bot declares no range for it: write %[1]s=LOW:HIGH, or %[1]s=A,B,C", p.Name)
}

func (p *Param) read(values string) error {
	parts := strings.Split(values, ":")
	if len(parts) == 1 || !p.isNumber() {
		return p.setChoices(strings.Split(strings.ReplaceAll(values, "|", ","), ","))
	}
	isLog := len(parts) == 3 && strings.EqualFold(strings.TrimSpace(parts[2]), "log")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(parts[0]), 64)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(parts[1]), 64)
	if lowErr != nil || highErr != nil || len(parts) > 2 && !isLog {
		return errors.New("write NAME=LOW:HIGH or NAME=LOW:HIGH:log, with a point in numbers such as 0.5, or else NAME=A,B,C")
	}
	return p.setRange(low, high, isLog)
}

func (p *Param) setRange(low, high float64, isLog bool) error {
	p.Kind, p.Low, p.High, p.Log = Real, low, high, isLog
	if _, isWhole := p.declared.Value.(int); isWhole {
		p.Kind = Whole
	}
	switch {
	case !(math.Abs(low) <= maxBound && math.Abs(high) <= maxBound):
		return errors.New("the ends of a range must be from -1e15 to 1e15")
	case low >= high:
		return errors.New("the low end must come first, and be below the high end")
	case isLog && low < 1/maxBound:
		return errors.New("a range on a log scale must start above 0, at 1e-15 or more")
	case p.Kind == Whole && (low != math.Round(low) || high != math.Round(high)):
		return fmt.Errorf("%[1]s is a whole number, since its default is %[2]v: give whole ends, or write the default as %[2]v.0",
			p.Name, p.declared.Default)
	}
	return nil
}

func (p *Param) setChoices(choices []string) error {
	if len(choices) > maxChoices {
		return fmt.Errorf("there are %d choices, and the most is %d", len(choices), maxChoices)
	}
	p.Kind = Choice
	for _, choice := range choices {
		value, err := p.Typed(strings.TrimSpace(choice))
		if err != nil {
			return err
		}
		if choice = valueText(value); strings.Contains(choice, ",") {
			return fmt.Errorf("the choice %s has a comma, which a bot's text cannot hold", textio.Quote(choice))
		}
		if !slices.Contains(p.Choices, choice) {
			p.Choices = append(p.Choices, choice)
		}
	}
	if len(p.Choices) < 2 {
		return errors.New("a search needs a range, as in NAME=0:1, or several choices, as in NAME=A,B,C; to fix a value write --bot BOT@NAME=VALUE")
	}
	if p.isNumber() {
		slices.SortFunc(p.Choices, func(a, b string) int { return int(math.Copysign(1, number(a)-number(b))) })
	}
	return nil
}

// number reads a value that is known to be one.
func number(value string) float64 {
	x, _ := strconv.ParseFloat(value, 64)
	return x
}

// Range writes the values that the search may try, as --param takes them.
func (p *Param) Range() string {
	switch text := valueText(p.Low) + ":" + valueText(p.High); {
	case p.Kind == Choice:
		return strings.Join(p.Choices, ",")
	case p.Log:
		return text + ":log"
	default:
		return text
	}
}

// isOrdered tells whether values at near positions are alike.
func (p *Param) isOrdered() bool { return p.Kind != Choice || p.isNumber() }

// ends returns what positions 0 and 1 stand for. Each whole number gets a full share of the range.
func (p *Param) ends() (low, high float64) {
	low, high = p.Low, p.High
	if p.Kind == Whole {
		low, high = low-0.5, high+0.5
	}
	if p.Log {
		return math.Log(low), math.Log(high)
	}
	return low, high
}

// Position returns where a value lies, or the nearest place to one that is out of range.
func (p *Param) Position(value string) float64 {
	if p.Kind == Choice {
		return (float64(max(slices.Index(p.Choices, value), 0)) + 0.5) / float64(len(p.Choices))
	}
	x := min(max(number(value), p.Low), p.High)
	if p.Log {
		x = math.Log(x)
	}
	low, high := p.ends()
	return (x - low) / (high - low)
}

// At returns the value at a position. A real one has no more digits than a search can tell apart, unless it is the
// starting value.
func (p *Param) At(position float64) string {
	position = min(max(position, 0), 1)
	if p.Kind == Choice {
		return p.Choices[min(int(position*float64(len(p.Choices))), len(p.Choices)-1)]
	}
	if start := number(p.Start); start >= p.Low && start <= p.High && position == p.Position(p.Start) {
		return p.Start
	}
	low, high := p.ends()
	x, width := low+float64(position*(high-low)), high-low
	if p.Log {
		x = math.Exp(x)
		width *= x
	}
	if p.Kind == Whole {
		return strconv.FormatInt(int64(min(max(math.Round(x), p.Low), p.High)), 10)
	}
	const steps = 300 // at least, over the range
	x = number(strconv.FormatFloat(x, 'f', max(-int(math.Floor(math.Log10(width/steps))), 0), 64))
	return valueText(min(max(x, p.Low), p.High))
}
