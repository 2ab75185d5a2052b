package ansible

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/playout/playout/sim/battleship"
)

const twoShips = `ships: [{name: tug, health: 2, location: [i3, H3]}, {name: raft, health: "1", location: [a1]}]`

func load(name, text string, extra ...string) (*State, error) {
	var vars Vars
	if err := vars.Read(name, []byte(text)); err != nil {
		return nil, err
	}
	for _, text := range extra {
		if err := vars.Extra(text); err != nil {
			return nil, err
		}
	}
	return vars.State(battleship.Standard())
}

func TestFormsOfVariables(t *testing.T) {
	folder := t.TempDir()
	other := filepath.Join(folder, "other.yml")
	if err := os.WriteFile(other, []byte("shots: [b2, c3]\nspysub1_accesscode: 7\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const wanted = "shots: [b2, c3], spysub1_accesscode: 7"
	stale, play := twoShips+"\nshots: [j9]", "- hosts: all\n  vars: {"+twoShips+", shots: [j9]}\n  "
	for name, c := range map[string][]string{
		"a file":       {"---\n" + twoShips + "\nshots:\n- B2\n- c3\nspysub1_accesscode: '7'"},
		"references":   {twoShips + "\nmine: [b2, c3]\nshots: '{{ mine }}'\nbase: &base {spysub1_accesscode: 7}\n<<: *base"},
		"vars_files":   {play + "vars_files: [other.yml]"},
		"a role":       {play + "roles: [{role: battleships, " + wanted + "}]"},
		"role vars":    {play + "roles: [{role: battleships, vars: {" + wanted + "}}]"},
		"a task":       {play + "tasks: [{block: [{ansible.builtin.include_role: {name: battleships}, vars: {" + wanted + "}}]}]"},
		"a fact":       {play + "pre_tasks: [{set_fact: {" + wanted + "}}]"},
		"a short fact": {play + `tasks: [{set_fact: 'shots="b2 c3" spysub1_accesscode=7'}]`},
		"include_vars": {play + "tasks: [{include_vars: other.yml}, {include_vars: {file: absent.yml, name: inner}}]"},
		"first found":  {play + "vars_files: [[absent.yml, '{{ playbook_dir }}/other.yml']]"},
		"a prompt":     {play + "vars_prompt: [{name: shots}]", "@" + other},
		"-e ships":     {"shots: [b2, c3]", "ships=[{name: a, location: [h3, i3]}, {name: b, location: [a1]}] spysub1_accesscode=7"},
		"-e a string":  {stale, `{"shots": "['b2', 'c3']", "spysub1_accesscode": 7}`},
		"-e pairs":     {stale, "shots=b2,c3 spysub1_accesscode=7"},
		"-e a list":    {stale, `shots="['b2', 'c3']"`, "spysub1_accesscode=8", "spysub1_accesscode='7'"},
		"-e JSON":      {stale, `{"shots": ["b2", "c3"], "spysub1_accesscode": "7"}`},
		"-e from file": {stale, "@" + other},
	} {
		s, err := load(filepath.Join(folder, "game.yml"), c[0], c[1:]...)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := fmt.Sprint(s.Fleet, s.Shots, s.Guesses); got != "[h3-i3 a1] [b2 c3] [7 0]" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAPlaybookTakesTheFilesBesideIt(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"roles/battleships/defaults/main.yml": twoShips + "\nshots: [j9]\nspysub1_accesscode: 1\nspysub2_accesscode: 1",
		"roles/battleships/vars/main.yaml":    "spysub2_accesscode: 14",
		"group_vars/all":                      "spysub1_accesscode: 7",
		"inner.yml":                           "- {vars: {shots: [b2]}, roles: [battleships]}",
	} {
		file := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	const vars = "- vars: {shots: [b2], spysub2_accesscode: 2}\n  "
	for _, text := range []string{
		vars + "roles: [{role: battleships}]",
		vars + "tasks: [{include_role: {name: battleships}}]",
		vars + "tasks: [{import_role: name=battleships}]",
		"- import_playbook: inner.yml",
	} {
		s, err := load(filepath.Join(folder, "play.yml"), text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := fmt.Sprint(s.Fleet, s.Shots, s.Guesses); got != "[h3-i3 a1] [b2] [7 14]" {
			t.Errorf("%s: got %s", text, got)
		}
	}
	if _, err := load(filepath.Join(folder, "play.yml"), "- import_playbook: roles"); err == nil {
		t.Error("a folder was read as a playbook")
	}
}

func TestRefusals(t *testing.T) {
	ship := func(fields string) string {
		return "ships:\n- {name: raft, location: [a1]}\n- {name: tug, " + fields + "}"
	}
	for text, want := range map[string]string{
		ship("location: [a2, a1]"):                                   `line 3: ship "tug" at a1-a2 overlaps raft`,
		ship("location: [b1, d1]"):                                   `line 3: ship "tug" has a gap at c1`,
		ship("location: [b1, c2]"):                                   `line 3: ship "tug" is diagonal`,
		ship("location: [j1, k1]"):                                   `line 3: ship "tug" has k1, which is off`,
		ship("location: [b1, B1]"):                                   `line 3: ship "tug" lists b1 twice`,
		ship("location: [b1, c1], health: 3"):                        `line 3: ship "tug" has health 3, but 2 cells`,
		ship("health: 2"):                                            `line 3: ship "tug" has no location`,
		ship("name: Raft, location: [b1]"):                           `line 3: ship "Raft" has the name of an earlier ship`,
		twoShips + "\nshots: [a1,\n  5e]":                            `line 3: shots: "5e" is not a cell`,
		twoShips + "\nshots: '{{ a + b }}'":                          `line 2: "{{ a + b }}" is a template`,
		twoShips + "\nshots: '{{ shots }}'":                          `refers to itself`,
		twoShips + "\nspysub2_accesscode: twelve":                    `line 2: spysub2_accesscode must be a whole number`,
		"- vars: {shots: [a1]}\n- vars: {shots: [a2]}":               `line 2: a second play sets shots`,
		"- tasks: &t [{block: *t}, {block: *t}, {block: *t}]\n":      `expand to more than`,
		"- vars: {" + twoShips + "}\n  vars_prompt: [{name: shots}]": `line 2: the playbook prompts for "shots"`,
		"- vars_files: absent.yml":                                   `line 1: cannot read absent.yml`,
		"- vars:\n  \tshots: [a1]":                                   `indent with spaces`,
		"- a1":                                                       `line 1: expected a play`,
		ship("location: [b1], hits: [b1]"):                           `line 3: a ship has no key "hits"`,
		twoShips + "\nwidth: 8":                                      `line 2: the role has no variable "width"`,
		twoShips + "\nshoots: [a1]":                                  `write shots`,
		twoShips + "\nspysub_1_accesscode: 7":                        `write spysub1_accesscode`,
		"shots: [a1]":                                                `ships is not defined`,
		"shots:\n\t- a1":                                             `indent with spaces`,
		"shots: [a1":                                                 `not valid YAML`,
	} {
		if _, err := load("game.yml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %s", text, err, want)
		}
	}
}

func TestTheRoleSeesOnlyWhatComesBeforeIt(t *testing.T) {
	const role, fact = "{include_role: {name: battleships}}", "{set_fact: {shots: [j9]}}"
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"late.yml": "shots: [j9]", "group_vars/team.yml": "shots: [j9]", "host_vars/localhost/a.yml": "mine: [c3]",
		"roles/quiet/tasks/main.yml": "- debug:", "roles/setup/tasks/main.yml": "- " + fact,
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for rest, want := range map[string]string{
		"tasks: [FACT, ROLE]":                                           "[j9]",
		"tasks: [ROLE, FACT, {include_vars: late.yml}]":                 "[b2]",
		"tasks: [ROLE, {include_tasks: more.yml}]":                      "[b2]",
		"tasks: [FACT]\n  roles: [quiet, battleships, setup]":           "[b2]",
		"tasks: [ROLE]\n- tasks: [FACT]":                                "[b2]",
		"tasks: [{block: [], vars: {shots: [j9]}}, ROLE]":               "[b2]",
		"tasks: [{block: [], always: [FACT]}, ROLE]":                    "[j9]",
		"tasks: [{set_fact: {other: 1}, when: x}, ROLE]":                "[b2]",
		"tasks: [{set_fact: {shots: '{{ mine }}'}}, ROLE]":              "[c3]",
		"tasks: [{include_tasks: more.yml}, ROLE]":                      "line 2: the playbook uses include_tasks",
		"tasks: [{ansible.builtin.import_tasks: more.yml}]":             "uses import_tasks",
		"tasks: [{action: set_fact shots=j9}, ROLE]":                    "uses action",
		"tasks: [{include_vars: {dir: vars}}, ROLE]":                    "on a folder",
		"tasks: [{block: [FACT], when: x}, ROLE]":                       `"shots" is set under when`,
		"tasks: [{include_vars: late.yml, with_items: []}, ROLE]":       "under with_items",
		"tasks: [{block: [], rescue: [FACT]}, ROLE]":                    "under rescue",
		"tasks: [{command: ls, register: shots}, ROLE]":                 `registers "shots"`,
		"tasks: [ROLE, FACT, ROLE]":                                     "a second time",
		"tasks: [{include_role: {name: battleships, vars_from: mine}}]": "vars_from is not followed",
		"roles: [setup, battleships]":                                   `"setup" runs before the game`,
		"hosts: team":                                                   "team.yml is not followed",
		"tasks: []\n- roles: [battleships]":                             "ends with its play",
	} {
		s, err := load("play.yml", "- vars: {"+twoShips+", shots: [b2]}\n  "+strings.NewReplacer("ROLE", role, "FACT", fact).Replace(rest))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(s.Shots)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s\ngave %s, want %s", rest, got, want)
		}
	}
}

func TestShotsTypedOrInATable(t *testing.T) {
	const right = "e5 miss;f6 hit;f7 sunk patrolboat;"
	for text, want := range map[string]string{
		"e5,miss\nf6,hit\nf7,sunk patrolboat":                                           right,
		"E5; miss;\r\n;;\r\nf6; hit;\r\nf7; sunk; Patrol Boat\r\n":                      right,
		"e5\tmiss, f6\thit\nf7\tsunk\tpatrolboat":                                       right,
		`"Turn","Result","Cell",ship` + "\n1,miss,e5\n2,hit,f6\n3,sunk,f7,patrolboat\n": right,

		"e5 mis\nf6 hit":           `shot 1: unknown result "mis"`,
		"5e miss":                  `"5e" is not a cell`,
		"e5,miss\n\nf6,hot":        `line 3: unknown result "hot"`,
		"e5,miss,,f6,hit":          `"f6" is past the last column`,
		"cell,result,sunk\ne5,hit": `no key "sunk"`,
		"player,cell,result":       "one player's shots",
	} {
		var got string
		reader := PositionReader{Rules: battleship.Standard(), Visit: func(r Record) error {
			for _, shot := range r.Position.Shots {
				got += r.Position.Rules.Describe(shot) + ";"
			}
			return nil
		}}
		if err := reader.Read("-", strings.NewReader(text)); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	long := "\nlong: &long '" + strings.Repeat(" ", 100_000) + "'\nshots: ["
	for name, c := range map[string]struct{ text, extra, want string }{
		"aliases":    {twoShips + long + strings.Repeat("*long,", 200) + "]", "", "expand to more than"},
		"references": {twoShips + long + strings.Repeat("'{{ long }}',", 200) + "]", "", "expand to more than"},
		"roles":      {"- roles: [" + strings.Repeat("a,", maxRoles+1) + "]", "", "at most 1000 roles"},
		"a merge":    {"a: &a {<<: *a}", "", "expand to more than"},
		"in all":     {twoShips + "\n#" + strings.Repeat("-", maxBytes-len(twoShips)-2), "{}", "-e: the files of variables are larger"},
		"shots":      {twoShips, "shots=" + strings.Repeat("a1,", maxCells+1), "more than 100,000 cells"},
	} {
		if _, err := load("game.yml", c.text, c.extra); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestOnlyNewSinksDraw(t *testing.T) {
	s, err := load("game.yml", twoShips+"\nshots: [h3, h3, z99, I3, b2, i3]\nspysub1_accesscode: 12\nspysub2_accesscode: '20'")
	if err != nil {
		t.Fatal(err)
	}
	var results []string
	for _, shot := range s.Report(1, 0).Shots {
		results = append(results, shot.Result)
	}
	if got := strings.Join(results, " "); got != "hit repeat off_board sunk miss repeat" {
		t.Errorf("got %s", got)
	}
	bonuses := map[int]bool{}
	for seed := range uint64(200) {
		old, fresh := s.Report(2, seed), s.Report(3, seed)
		if len(old.Spysubs) != 0 || len(fresh.Spysubs) != 1 || fresh.Ships[0].Damage != 2 {
			t.Fatalf("draws %v and %v, ships %v", old.Spysubs, fresh.Spysubs, fresh.Ships)
		}
		bonuses[fresh.BonusShots] = true
	}
	if len(bonuses) != 4 {
		t.Errorf("bonuses seen: %v, want 0 to 3", bonuses)
	}
}

func TestALongLineSpoilsOnlyItself(t *testing.T) {
	const good = `{"shots":[]}` + "\n"
	var got []string
	reader := PositionReader{Rules: battleship.Standard(), Visit: func(r Record) error {
		got = append(got, fmt.Sprint(r.Line, r.Err == nil))
		return nil
	}}
	err := reader.Read("-", strings.NewReader("\n"+good+strings.Repeat("x", maxBytes+1)+"\n"+strings.ReplaceAll(good+good, "\n", "\r")))
	if err != nil || strings.Join(got, ",") != "2 true,3 false,4 true,5 true" {
		t.Errorf("%v, %v", got, err)
	}
}

func TestNoPositionIsSilentlyLost(t *testing.T) {
	for text, want := range map[string]string{
		"[P]\n[P,\nP]":            "1 true,2 true,3 true",
		"[P,\nP":                  "1 true,2 true,2 false",
		"[\nP,\nP\n]\n}":          "2 true,3 true,5 false",
		"{\r\"shots\": []\r}":     "1 true",
		"# a game\ne5 miss\n# so": "1 true",
	} {
		var got []string
		reader := PositionReader{Rules: battleship.Standard(), Visit: func(r Record) error {
			got = append(got, fmt.Sprint(r.Line, r.Err == nil))
			return nil
		}}
		err := reader.Read("-", strings.NewReader(strings.ReplaceAll(text, "P", `{"shots":[]}`)))
		if err != nil || strings.Join(got, ",") != want {
			t.Errorf("%q: got %v and %v, want %s", text, got, err, want)
		}
	}
}

func FuzzPositionReader(f *testing.F) {
	f.Add(twoShips+"\nshots: [h3]", "shots=a1")
	f.Add("- vars: {"+twoShips+"}\n  tasks: [{block: [{set_fact: {shots: a1}}]}]", `{"a": 1}`)
	f.Add(`{"width":3,"height":2,"fleet":[{"name":"a","size":2}],"shots":[{"cell":"a1","result":"sunk:a"}]}`, "")
	f.Add("[\n{\"shots\":[]}\n]", "")
	f.Add("e5 miss\nf6 hit", "")
	f.Add("cell,result\ne5,miss", "")
	namesAFile := regexp.MustCompile(`(?i)vars_files|include_vars|import_playbook|/`)
	f.Fuzz(func(t *testing.T, text, extra string) {
		if namesAFile.MatchString(text) || strings.Contains(extra, "@") {
			return
		}
		reader := PositionReader{Rules: battleship.Standard(), Extra: strings.Fields(extra), Visit: func(r Record) error {
			if r.Err == nil && r.Position.Rules.Validate() != nil {
				t.Fatalf("accepted the rules %+v", r.Position.Rules)
			}
			return nil
		}}
		_ = reader.Read("-", strings.NewReader(text))
	})
}
