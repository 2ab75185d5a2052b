package battleship

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func twoTugs(change func(*Rules)) Rules {
	rules := Rules{Width: 4, Height: 3, Fleet: []Ship{{"raft", 1}, {"tug", 2}, {"punt", 2}}}
	change(&rules)
	return rules
}

// Whole shots are compared, so a Ship that gave away more than its text would show.
func TestAnswersUnderHouseRules(t *testing.T) {
	for want, change := range map[string]func(*Rules){
		"a3 hit, b3 sunk 2, d1 sunk 1":                func(r *Rules) { r.Announce = AnnounceSize },
		"a3 hit, b3 sunk, d1 sunk":                    func(r *Rules) { r.Announce = AnnounceSunk },
		"a3 hit punt, b3 sunk punt, d1 sunk raft":     func(r *Rules) { r.NameHits, r.Announce = true, AnnounceSunk },
		"a3 hit punt, b3 hit punt, d1 hit raft":       func(r *Rules) { r.NameHits, r.Silent = true, true },
		"a1 hit tug, a1 wasted, c3 miss, b1 sunk tug": func(r *Rules) { r.NameHits = true },
	} {
		rules := twoTugs(change)
		var waters Waters
		waters.Place(&rules, must(ParseAction("d1+a1-b1+a3-b3")).Fleet)
		for _, shot := range must(rules.ParseShots(want)) {
			if got := waters.Fire(shot.Cell); got != shot || !strings.Contains(want, rules.Describe(got)) {
				t.Errorf("in %q: got %+v, want %+v", want, got, shot)
			}
		}
	}
}

func TestAnswersThatTheRulesCannotGive(t *testing.T) {
	for _, c := range []struct{ announce, shots, want string }{
		{"name", "a1 hit b1 miss", "put a comma"},
		{"name", "a1 miss tug", "put a comma"},
		{"name", "a1 hit yacht", `unknown ship "yacht"`},
		{"name", "a1 sunk 3", "no ship has the size"},
		{"size", "a1 sunk punt", `"a1 sunk 2"`},
		{"sunk", "a1 sunk 2", "no name or size"},
		{"none", "a1 sunk", "write hit"},
	} {
		rules := twoTugs(func(r *Rules) { _ = r.SetAnnounces(c.announce) })
		if _, err := rules.ParseShots(c.shots); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s gave %v, want %s", c.shots, err, c.want)
		}
	}
}

func TestTurnsUnderHouseRules(t *testing.T) {
	const placed = "d1+a1-b1+a3-b3 d1+a1-b1+a3-b3 "
	for _, c := range []struct {
		again, salvo bool
		script       string
		want         string // the mover, with its shots left, answered and pending
	}{
		{true, false, "a1 b1", "0 1 2 0"},
		{true, false, "a1 a1", "1 1 0 0"},
		{false, true, "d1 c1", "0 1 0 2"},
		{false, true, "d1 c1 a1", "1 2 0 0"},
		{false, true, "d1 c1 a1 c2 c3", "0 3 3 0"},
		{true, true, "d1 c1 a1", "0 2 3 0"},
	} {
		rules := twoTugs(func(r *Rules) { r.Again, r.Salvo = c.again, c.salvo })
		e := play(Settings{Rules: rules, Duel: true, NoSpysubs: true}, 0, placed+c.script)
		var obs Observation
		e.Observe(e.Acting().First(), &obs)
		if got := fmt.Sprint(e.Acting().First(), obs.ShotsLeft, len(obs.Shots), len(obs.Pending)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

// Checkpoints compare this text.
func TestHouseRulesLeaveTheSettingsOfOtherGamesAlone(t *testing.T) {
	const want = `{"width":4,"height":3,"fleet":[{"name":"tug","size":2},{"name":"raft","size":1}],"duel":true}`
	if got := string(must(json.Marshal(smallDuel()))); got != want {
		t.Errorf("got %s", got)
	}
}
