package botref

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// An Assignment is one NAME=VALUE of a bot's text.
type Assignment struct{ Name, Value string }

// A Param is a parameter that a bot declares. Until it is assigned, its Value is its default.
type Param = sim.Param

func parseAssignments(text string) (list []Assignment, err error) {
	for item := range strings.SplitSeq(text, ",") {
		name, value, found := strings.Cut(item, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || name == "" {
			return nil, fmt.Errorf("%s is not a parameter: write @NAME=VALUE,NAME=VALUE, with a point in numbers such as 0.5", textio.Quote(item))
		}
		if slices.ContainsFunc(list, func(a Assignment) bool { return a.Name == name }) {
			return nil, fmt.Errorf("the parameter %s is given twice", textio.Quote(name))
		}
		list = append(list, Assignment{name, value})
	}
	return list, nil
}

// ParamText returns the parameters as they follow a name, or nothing.
func (r Ref) ParamText() string {
	text, mark := "", "@"
	for _, a := range r.Params {
		text, mark = text+mark+a.Name+"="+a.Value, ","
	}
	return text
}

// Value returns what the text gives for a parameter, in the type of its default, or else that default.
func (r Ref) Value(declared Param) (any, error) {
	at := slices.IndexFunc(r.Params, func(a Assignment) bool { return a.Name == declared.Name })
	if at < 0 {
		return declared.Value, nil
	}
	text := r.Params[at].Value
	var value any = text
	var err error
	switch declared.Value.(type) {
	case bool:
		value, err = strconv.ParseBool(strings.ToLower(text))
	case int:
		value, err = strconv.Atoi(text)
	case float64:
		var number float64
		if number, err = strconv.ParseFloat(text, 64); math.IsNaN(number) || math.IsInf(number, 0) {
			err = strconv.ErrRange
		}
		value = number
	}
	if err != nil && strings.Contains(text, "|") {
		return declared.Value, fmt.Errorf("%s has several values, which only a tournament takes: elsewhere write --sweep '@%[1]s=%s'", declared.Name, text)
	} else if err != nil {
		return declared.Value, fmt.Errorf("%s is %s, and must be %s", declared.Name, textio.Quote(text), formOf(declared))
	}
	return value, nil
}

// Assign returns the bot's declared parameters with the values that the text gives them. Its error, for an unknown name
// or a value of the wrong type, lists the right ones.
func (r Ref) Assign(declared []Param) ([]Param, error) {
	if r.Params != nil && len(declared) == 0 {
		return nil, errors.New("it has no parameters")
	}
	var problems, right []string
	assigned := slices.Clone(declared)
	for i, param := range declared {
		var err error
		assigned[i].Default = param.Value
		if assigned[i].Value, err = r.Value(param); err != nil {
			problems = append(problems, err.Error())
		}
		right = append(right, fmt.Sprintf("%s (%s, %v by default)", param.Name, formOf(param), param.Value))
	}
	for _, a := range r.Params {
		if !slices.ContainsFunc(declared, func(p Param) bool { return p.Name == a.Name }) {
			problems = append(problems, "it has no parameter "+textio.Quote(a.Name))
		}
	}
	if problems != nil {
		return nil, fmt.Errorf("%s. Its parameters are %s", strings.Join(problems, "; "), strings.Join(right, ", "))
	}
	return assigned, nil
}

func formOf(p Param) string {
	switch p.Value.(type) {
	case bool:
		return "true or false"
	case int:
		return "a whole number"
	case float64:
		return "a number"
	}
	return "text"
}

// With returns the bot with some of its parameters set anew.
func (r Ref) With(values []Assignment) Ref {
	r.Params = slices.Clone(r.Params)
	for _, a := range values {
		if at := slices.IndexFunc(r.Params, func(old Assignment) bool { return old.Name == a.Name }); at >= 0 {
			r.Params[at] = a
		} else {
			r.Params = append(r.Params, a)
		}
	}
	r.Text = r.String()
	return r
}
