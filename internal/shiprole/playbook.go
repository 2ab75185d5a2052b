package shiprole

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// promptTag marks a variable that Ansible would ask for.
const promptTag = "!prompt"

// playbook refuses plays that disagree, since each would be a different game.
func (vs *Vars) playbook(plays value) error {
	folder := filepath.Dir(plays.source)
	for _, inventory := range []string{"host_vars/localhost", "group_vars/all"} {
		if err := vs.readDefaults(filepath.Join(folder, inventory)); err != nil {
			return err
		}
	}
	setBy := map[string]value{}
	for _, play := range plays.items() {
		before := []value{vs.values["ships"], vs.values["shots"]}
		if err := vs.play(play.entries(), folder); err != nil {
			return err
		}
		for i, name := range []string{"ships", "shots"} {
			now := vs.values[name]
			if earlier, again := setBy[name]; again && now != before[i] {
				return now.errorf("a second play sets %s, after %s: keep one game in a playbook", name, earlier.place())
			} else if now != before[i] {
				setBy[name] = now
			}
		}
	}
	return nil
}

// scopes are the places in a play's roles and tasks that give variables, lowest precedence first.
type scopes struct {
	roles      []value // their names
	taskVars   []value
	included   []value // names of files
	facts      []value
	parameters []value
}

// play takes variables in Ansible's order of precedence, lowest first.
func (vs *Vars) play(play map[string]value, folder string) error {
	if other := module(play, "import_playbook"); !other.empty() {
		return vs.readNamed(other, folder)
	}
	s := scopesOf(play)
	s.roles = slices.DeleteFunc(s.roles, value.empty)
	if vs.used.roles += len(s.roles); vs.used.roles > maxRoles {
		return s.roles[0].errorf("a playbook may use at most %d roles", maxRoles)
	}
	if err := vs.readRoles(s.roles, folder, "defaults", vs.readDefaults); err != nil {
		return err
	}
	vs.define(append(play["vars"].items(), play["vars"])...)
	for _, prompt := range play["vars_prompt"].items() {
		if name := prompt.entries()["name"]; !name.empty() {
			vs.define(name.at(mapping(name.Value, &yaml.Node{Kind: yaml.ScalarNode, Tag: promptTag, Value: name.Value, Line: name.Line})))
		}
	}
	for _, file := range play["vars_files"].oneOrMore() {
		if err := vs.readNamed(file, folder); err != nil {
			return err
		}
	}
	if err := vs.readRoles(s.roles, folder, "vars", vs.readOptional); err != nil {
		return err
	}
	vs.define(s.taskVars...)
	for _, file := range s.included {
		if err := vs.readNamed(file, folder); err != nil {
			return err
		}
	}
	vs.define(slices.Concat(s.facts, s.parameters)...)
	return nil
}

func scopesOf(play map[string]value) *scopes {
	s := new(scopes)
	for _, role := range play["roles"].items() {
		s.roles = append(s.roles, argument(role, "role"), role.entries()["name"])
		s.taskVars, s.parameters = append(s.taskVars, role.entries()["vars"]), append(s.parameters, role)
	}
	for _, section := range []string{"pre_tasks", "tasks", "post_tasks"} {
		s.walk(play[section])
	}
	return s
}

func (s *scopes) walk(tasks value) {
	for _, item := range tasks.items() {
		task := item.entries()
		if role := module(task, "include_role"); role.Node != nil {
			s.roles, s.parameters = append(s.roles, argument(role, "name")), append(s.parameters, task["vars"])
		} else if role := module(task, "import_role"); role.Node != nil || task["block"].Node != nil {
			s.roles, s.taskVars = append(s.roles, argument(role, "name")), append(s.taskVars, task["vars"])
		}
		// With a name, include_vars puts the file's variables inside that one.
		if include := module(task, "include_vars"); !include.empty() && arguments(include).entries()["name"].empty() {
			s.included = append(s.included, argument(include, "file"))
		}
		s.facts = append(s.facts, arguments(module(task, "set_fact")))
		s.walk(task["block"])
	}
}

func module(task map[string]value, name string) value {
	if v, ok := task[name]; ok {
		return v
	}
	return task["ansible.builtin."+name]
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

// readOptional reads a file, if there is one, under any ending that Ansible tries.
func (vs *Vars) readOptional(stem string) error {
	for _, ending := range []string{".yml", ".yaml", ".json", ""} {
		if info, err := os.Stat(stem + ending); err == nil && info.Mode().IsRegular() {
			return vs.ReadFile(stem + ending)
		}
	}
	return nil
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
