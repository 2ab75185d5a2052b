package ansible

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A step is one role or task of a play.
type step struct {
	value
	task      map[string]value
	role      value   // its name, if the step runs one
	listed    bool    // under roles, not among the tasks
	blockVars []value // of the blocks around it, outermost first
	condition string  // a keyword, here or on a block, by which it may not run exactly once
}

// stepsOf lists a play's steps in the order in which they run.
func stepsOf(play map[string]value) []step {
	steps := appendTasks(nil, play["pre_tasks"], step{})
	for _, role := range play["roles"].items() {
		name := argument(role, "role")
		if name.empty() {
			name = role.entries()["name"]
		}
		steps = append(steps, step{value: role, task: role.entries(), role: name, listed: true})
	}
	return appendTasks(appendTasks(steps, play["tasks"], step{}), play["post_tasks"], step{})
}

func appendTasks(steps []step, tasks value, outer step) []step {
	for _, item := range tasks.items() {
		s := step{value: item, task: item.entries(), blockVars: outer.blockVars, condition: outer.condition}
		for key, v := range s.task {
			never := key == "tags" && slices.ContainsFunc(v.oneOrMore(), func(tag value) bool { return tag.Value == "never" })
			if never || key == "when" || key == "loop" || key == "delegate_facts" || strings.HasPrefix(key, "with_") {
				s.condition = max(s.condition, key)
			}
		}
		if s.task["block"].Node == nil {
			s.role = argument(module(s.task, "include_role", "import_role"), "name")
			steps = append(steps, s)
			continue
		}
		s.blockVars = append(slices.Clip(s.blockVars), s.task["vars"])
		steps = appendTasks(steps, s.task["block"], s)
		steps = appendTasks(steps, s.task["rescue"], step{blockVars: s.blockVars, condition: "rescue"})
		steps = appendTasks(steps, s.task["always"], s)
	}
	return steps
}

// gameStep returns the index of the step that runs the game: the role named after it, or else the last role. It is -1 in
// a play without roles.
func gameStep(steps []step) (game int, err error) {
	game = slices.IndexFunc(steps, step.namesTheGame)
	for i, s := range slices.Backward(steps) {
		switch {
		case s.role.empty() || i == game:
		case game < 0:
			game = i
		case s.role.Value == steps[game].role.Value:
			return 0, steps[max(i, game)].errorf("the role runs a second time: keep one game in a playbook")
		}
	}
	return game, nil
}

func (s step) namesTheGame() bool {
	return !s.role.empty() && strings.Contains(strings.ToLower(s.role.Value), "battleship")
}

var setsVariables = regexp.MustCompile(`set_fact|include|import_`)

// checkFollowed refuses a step before the game that could set variables in a way that is not followed here.
func (s step) checkFollowed(folder string) error {
	const fix = "which is not followed here: move what it sets into the playbook, or name a file of variables instead"
	for _, name := range []string{"include_tasks", "import_tasks", "include"} {
		if module(s.task, name).Node != nil {
			return s.errorf("the playbook uses %s, %s", name, fix)
		}
	}
	for _, name := range []string{"action", "local_action"} {
		if action := argument(s.task[name], "module"); !action.empty() && setsVariables.MatchString(action.Value) {
			return s.errorf("the playbook uses %s, %s", name, fix)
		}
	}
	if arguments(module(s.task, "include_vars")).entries()["dir"].Node != nil {
		return s.errorf("the playbook uses include_vars on a folder, %s", fix)
	}
	if s.task["args"].Node != nil && module(s.task, "set_fact", "include_vars").Node != nil {
		return s.errorf("the playbook uses args, %s", fix)
	}
	if s.role.empty() {
		return nil
	}
	role, exists := path(s.role.Value, folder, "roles")
	tasks, _ := filepath.Glob(filepath.Join(role, "tasks", "main*"))
	if !exists || slices.ContainsFunc(tasks, func(file string) bool {
		text, err := textio.ReadFile(file, maxBytes)
		return err != nil || setsVariables.Match(text)
	}) {
		return s.errorf("the role %s runs before the game and may set variables, %s", textio.Quote(s.role.Value), fix)
	}
	return nil
}

// module returns a task's arguments to the first of these modules that it uses.
func module(task map[string]value, names ...string) value {
	for _, name := range names {
		for _, collection := range []string{"", "ansible.builtin.", "ansible.legacy."} {
			if v, ok := task[collection+name]; ok {
				return v
			}
		}
	}
	return value{}
}
