package ansible

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/playout/playout/internal/textio"
)

// unknownTag marks a variable whose value only a run of Ansible would tell. The node's value says why.
const unknownTag = "!unknown"

// gameVariables are those that the role reads.
var gameVariables = [...]string{"ships", "shots", "spysub1_accesscode", "spysub2_accesscode"}

// progress is how far a playbook, with those that it imports, has come.
type progress struct {
	gameRan bool
	expired value // a game variable that a play without the role set for itself alone
}

// playbook refuses plays that disagree, since each would be a different game.
func (vs *Vars) playbook(plays value) error {
	if vs.progress == nil {
		vs.progress = new(progress)
		defer func() { vs.progress = nil }()
	}
	folder := filepath.Dir(plays.source)
	for _, inventory := range []string{"host_vars/localhost", "group_vars/all"} {
		if err := vs.readDefaults(filepath.Join(folder, inventory)); err != nil {
			return err
		}
	}
	setBy := map[string]value{}
	for _, play := range plays.items() {
		if play.Kind != yaml.MappingNode {
			return play.errorf("expected a play, with hosts and vars, since the file is a list")
		}
		before := vs.game()
		if err := vs.play(play.entries(), folder); err != nil {
			return err
		}
		for i, now := range vs.game() {
			name := gameVariables[i]
			if earlier, again := setBy[name]; again && now != before[i] {
				return now.errorf("a second play sets %s, after %s: keep one game in a playbook", name, earlier.place())
			} else if now != before[i] {
				setBy[name] = now
			}
		}
	}
	return nil
}

func (vs *Vars) game() (values [len(gameVariables)]value) {
	for i, name := range gameVariables {
		values[i] = vs.values[name]
	}
	return values
}

// play takes the variables that the role would see, in Ansible's order of precedence, lowest first.
func (vs *Vars) play(play map[string]value, folder string) error {
	if other := module(play, "import_playbook"); !other.empty() {
		if !play["vars"].empty() {
			return play["vars"].errorf("the vars of import_playbook are not followed here: move them into its play")
		}
		return vs.readNamed(other, folder)
	}
	steps := stepsOf(play)
	var roles []value
	for _, s := range steps {
		if !s.role.empty() {
			roles = append(roles, s.role)
		}
	}
	if vs.used.roles += len(roles); vs.used.roles > maxRoles {
		return roles[0].errorf("a playbook may use at most %d roles", maxRoles)
	}
	at, err := gameStep(steps)
	named := slices.ContainsFunc(steps, step.namesTheGame)
	if err != nil || vs.progress.gameRan && !named {
		return err
	}
	var game step
	if at >= 0 {
		if v := vs.progress.expired; v.Node != nil {
			return v.errorf("this variable ends with its play, and a later play runs the role: move it there")
		}
		game, steps, vs.progress.gameRan = steps[at], steps[:at], named
	}
	before := vs.game()
	if err := vs.playVariables(play, roles, folder); err != nil {
		return err
	}
	for i, now := range vs.game() {
		if now != before[i] && !named {
			vs.progress.expired = now
		}
	}
	if len(steps) > 0 { // a task may notify a handler
		steps = appendTasks(steps, play["handlers"], step{condition: "handlers"})
	}
	return vs.taskVariables(steps, game, folder)
}

// playVariables takes the variables that hold for a whole play.
func (vs *Vars) playVariables(play map[string]value, roles []value, folder string) error {
	for _, hosts := range play["hosts"].oneOrMore() {
		for _, inventory := range []string{"group_vars", "host_vars"} {
			stem := filepath.Join(folder, inventory, hosts.Value)
			followed := hosts.Value == "" || slices.Contains([]string{"group_vars/all", "host_vars/localhost"}, inventory+"/"+hosts.Value)
			if file := withEnding(stem); file != "" && !followed && !slices.Contains(vs.sources, file) {
				return hosts.errorf("%s is not followed here, since that takes an inventory: name it before the playbook", file)
			}
		}
	}
	if err := vs.readRoles(roles, folder, "defaults", vs.readDefaults); err != nil {
		return err
	}
	vs.define(append(play["vars"].items(), play["vars"])...)
	for _, prompt := range play["vars_prompt"].items() {
		if name := prompt.entries()["name"]; !name.empty() {
			vs.defineUnknown(name.Value, name, "the playbook prompts for "+textio.Quote(name.Value))
		}
	}
	for _, file := range play["vars_files"].oneOrMore() {
		if err := vs.readNamed(file, folder); err != nil {
			return err
		}
	}
	return vs.readRoles(roles, folder, "vars", vs.readOptional)
}

// taskVariables takes what the steps before the game set, and what the game's own step does.
func (vs *Vars) taskVariables(steps []step, game step, folder string) error {
	call := arguments(module(game.task, "include_role", "import_role")).entries()
	for _, key := range []string{"vars_from", "defaults_from"} {
		if call[key].Node != nil {
			return call[key].errorf("%s is not followed here: use vars_files", key)
		}
	}
	vs.define(append(game.blockVars, game.task["vars"])...)
	for _, s := range steps {
		if err := s.checkFollowed(folder); err != nil {
			return err
		}
		// With a name, include_vars puts the file's variables inside that one.
		if include := module(s.task, "include_vars"); !include.empty() && arguments(include).entries()["name"].empty() {
			included := Vars{used: vs.used}
			if err := included.readNamed(argument(include, "file"), folder); err != nil {
				return err
			}
			vs.used = included.used
			vs.defineBy(s, included.values)
		}
	}
	for _, s := range steps {
		vs.defineBy(s, arguments(module(s.task, "set_fact")).entries())
		if name := s.task["register"]; !name.empty() {
			vs.defineUnknown(name.Value, name, "a task registers "+textio.Quote(name.Value))
		}
	}
	if game.listed {
		vs.define(game.value)
	} else if module(game.task, "include_role").Node != nil {
		vs.define(game.task["vars"])
	}
	return nil
}

// defineBy defines the variables that a step sets, as unknown if it may not run exactly once.
func (vs *Vars) defineBy(s step, values map[string]value) {
	for name, v := range values {
		if s.condition == "" {
			vs.define(v.at(mapping(name, v.Node)))
		} else {
			vs.defineUnknown(name, s.value, textio.Quote(name)+" is set under "+s.condition+", which is not evaluated here")
		}
	}
}

func (vs *Vars) defineUnknown(name string, place value, why string) {
	vs.define(place.at(mapping(name, &yaml.Node{Kind: yaml.ScalarNode, Tag: unknownTag, Value: why, Line: place.Line})))
}

// arguments turns a module's key=value pairs into a mapping, and leaves anything else as it is.
func arguments(v value) value {
	if !v.empty() && v.Kind == yaml.ScalarNode {
		if node, err := pairs(v.Value, v.Line); err == nil {
			return v.at(node)
		}
	}
	return v
}

// argument returns a module's main argument, which may stand alone.
func argument(v value, key string) value {
	if v = arguments(v); v.empty() || v.Kind == yaml.ScalarNode {
		return v
	}
	return v.entries()[key]
}

var playbookDir = regexp.MustCompile(`\{\{\s*playbook_dir\s*\}\}`)

// path returns the file or folder that a playbook names, looking in its own folder and in a usual one below that.
func path(name, folder, usual string) (found string, exists bool) {
	if name = playbookDir.ReplaceAllString(name, "."); filepath.IsAbs(name) {
		folder, usual = "", ""
	}
	for _, found = range []string{filepath.Join(folder, usual, name), filepath.Join(folder, name)} {
		if _, err := os.Stat(found); err == nil {
			return found, true
		}
	}
	return found, false
}

// readNamed reads a file that must exist. Of a list, it reads the first that does.
func (vs *Vars) readNamed(names value, folder string) error {
	choices := names.oneOrMore()
	for i, name := range choices {
		if file, exists := path(name.Value, folder, "vars"); exists || i == len(choices)-1 {
			err := vs.ReadFile(file)
			if err == nil || errors.Is(err, errManyFiles) {
				return err
			}
			return name.errorf("%w", err)
		}
	}
	return nil
}

// readRoles reads one part of each role that lies beside the playbook.
func (vs *Vars) readRoles(names []value, folder, part string, read func(stem string) error) error {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.Value] {
			continue
		}
		seen[name.Value] = true
		if role, exists := path(name.Value, folder, "roles"); exists {
			if err := read(filepath.Join(role, part, "main")); err != nil {
				return err
			}
		}
	}
	return nil
}

// withEnding returns the file or folder that has a name under any ending that Ansible tries, or "".
func withEnding(stem string) string {
	for _, ending := range []string{".yml", ".yaml", ".json", ""} {
		if info, err := os.Stat(stem + ending); err == nil && (info.Mode().IsRegular() || info.IsDir()) {
			return stem + ending
		}
	}
	return ""
}

// readOptional reads a file, if there is one, or each file of a folder in its place.
func (vs *Vars) readOptional(stem string) error {
	name := withEnding(stem)
	if name == "" {
		return nil
	}
	return filepath.WalkDir(name, func(file string, entry fs.DirEntry, err error) error {
		ignored := strings.HasPrefix(filepath.Base(file), ".") || strings.HasSuffix(file, "~")
		if err != nil || entry.IsDir() || ignored || !slices.Contains([]string{".yml", ".yaml", ".json", ""}, filepath.Ext(file)) {
			return err
		}
		return vs.ReadFile(file)
	})
}

// readDefaults is readOptional for variables that give way to those already defined.
func (vs *Vars) readDefaults(stem string) error {
	defaults := Vars{used: vs.used}
	err := defaults.readOptional(stem)
	vs.used = defaults.used
	for name, v := range defaults.values {
		if _, defined := vs.values[name]; !defined {
			vs.define(v.at(mapping(name, v.Node)))
		}
	}
	return err
}
