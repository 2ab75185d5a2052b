package towerplan

import (
	"bytes"
	"context"
	"encoding/csv"
	"strconv"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/warrior"
)

var towers = map[string]*warrior.Tower{"beginner": warrior.Beginner(), "intermediate": warrior.Intermediate()}

// scoreOf plays a plan, which must pass the floor with its last action.
func scoreOf(t *testing.T, floor *warrior.Floor, actions []warrior.Action) int {
	t.Helper()
	state := floor.Start()
	for _, action := range actions {
		if state.Ending() != warrior.Playing {
			t.Fatalf("the plan %v goes on after the game", actions)
		}
		floor.Step(&state, action)
	}
	if state.Ending() != warrior.Passed {
		t.Fatalf("the plan %v ends: %v", actions, state.Ending())
	}
	return floor.Score(&state).Total
}

func TestBestScoresOfTheGem(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(testenv.ReadShared(t, "warrior/best-scores.csv"))).ReadAll()
	if err != nil || len(rows) != 19 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		level, _ := strconv.Atoi(row[1])
		for kit, want := range map[warrior.Kit]string{warrior.Normal: row[3], warrior.Epic: row[4]} {
			t.Run(row[0]+row[1]+kit.String(), func(t *testing.T) {
				floor, err := towers[row[0]].Floor(level, kit)
				if err != nil {
					t.Fatal(err)
				}
				plan := Solve(t.Context(), floor, 0)
				if strconv.Itoa(plan.Score) != want || !plan.Optimal || scoreOf(t, floor, plan.Actions) != plan.Score {
					t.Errorf("got %+v, want %s", plan, want)
				}
			})
		}
	}
}

func TestASearchCutShortClaimsNoProof(t *testing.T) {
	floor, _ := warrior.Intermediate().Floor(9, warrior.Normal)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, plan := range []Plan{Solve(t.Context(), floor, 100), Solve(cancelled, floor, 0), Pass(floor)} {
		if plan.Optimal || scoreOf(t, floor, plan.Actions) != plan.Score {
			t.Errorf("got %+v", plan)
		}
	}
}

func TestAnImpassableFloorIsProvedSo(t *testing.T) {
	for _, level := range []string{"grants: walk!\n|@s>|", "grants: walk! attack! rest!\n|@..w>|", "grants: walk!\n|C@..>|\nunit: 0,0 bomb 3"} {
		tower, err := warrior.ReadTower(strings.NewReader("level: 1\n" + level))
		if err != nil {
			t.Fatal(err)
		}
		floor, _ := tower.Floor(1, warrior.Normal)
		if plan := Solve(t.Context(), floor, 0); plan.Passed || !plan.Optimal || plan.Score != 0 {
			t.Errorf("%q gives %+v", level, plan)
		}
	}
}
