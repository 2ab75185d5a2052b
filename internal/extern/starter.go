package extern

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/playout/playout/sim"
)

// PlainStarter returns a bot for the plain Python adapter, which plays the actions of a recorded game.
func PlainStarter(replay *sim.Replay) ([]byte, error) {
	const maxActions = 8
	var observation string
	var actions []string
	for _, step := range replay.Steps {
		for _, turn := range step.Turns {
			if observation == "" {
				observation = pythonLiteral(turn.Observation)
			}
			if action := pythonLiteral(turn.Action); len(actions) < maxActions && !slices.Contains(actions, action) {
				actions = append(actions, action)
			}
		}
	}
	if observation == "{}" || slices.Equal(actions, []string{"{}"}) {
		return nil, errors.New("bots outside the program get observations and actions as JSON, so their fields must be exported")
	}
	page, err := template.ParseFS(pythonFiles, "python/starter.py.tmpl")
	if err != nil {
		return nil, err
	}
	var source bytes.Buffer
	err = page.Execute(&source, map[string]string{"Game": replay.Game, "Observation": observation, "Actions": strings.Join(actions, ", ")})
	return source.Bytes(), err
}

var jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|true|false|null|[,:]`)

// pythonLiteral rewrites compact JSON.
func pythonLiteral(value json.RawMessage) string {
	words := map[string]string{"true": "True", "false": "False", "null": "None", ",": ", ", ":": ": "}
	return jsonToken.ReplaceAllStringFunc(string(value), func(token string) string {
		if word, differs := words[token]; differs {
			return word
		}
		return token
	})
}
