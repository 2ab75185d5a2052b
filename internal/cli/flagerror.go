package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/textio"
)

// What to write for pflag's own types, whose errors speak of Go's parsing functions.
var flagForms = map[string]string{
	"bool":     "true or false",
	"int":      "a whole number",
	"intSlice": "whole numbers between commas",
	"float64":  "a number, such as 0.5",
	"duration": "a time with its unit, such as 500ms or 10s",
}

func explainFlagError(_ *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if form, known := flagForms[invalid.GetFlag().Value.Type()]; known {
			return fmt.Errorf("--%s is %s: write %s", invalid.GetFlag().Name, textio.Quote(invalid.GetValue()), form)
		}
	}
	return err
}
