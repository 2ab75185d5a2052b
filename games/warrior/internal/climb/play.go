package climb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

// A Player chooses the warrior's actions, through one or more levels.
type Player interface {
	// Act returns the action for a turn, and what the player printed while choosing it. Turn 1 starts a level.
	Act(ctx context.Context, obs *warrior.Observation) (action warrior.Action, printed string, err error)
}

// A Session plays a folder once: its current level, or in epic mode the whole tower.
type Session struct {
	*Folder
	Out   io.Writer
	Pause time.Duration // after each event; epic mode halves it
	// Ask puts a question that has a usual answer. If it is nil, no clue is offered and a pass does not advance.
	Ask func(question string, usual bool) bool

	Level int          // a level to play, or 0 for the profile's
	Kit   *warrior.Kit // abilities in place of the profile's; then nothing is saved
	Seed  uint64       // of the dark tower's floors
	Game  *int         // a floor of the dark tower in place of a new one
}

// Check reports whether the session's level may be played.
func (s *Session) Check() error {
	switch p := &s.Profile; {
	case s.Level > s.Levels():
		return fmt.Errorf("the %s tower has no level %d: choose from 1 to %d", s.TowerName(), s.Level, s.Levels())
	case s.Level > p.Level:
		return fmt.Errorf("%s has only reached level %d: pass it first, or try level %d with '"+program.Name+" replay warrior'",
			p.Warrior(), p.Level, s.Level)
	}
	return nil
}

// Play plays and shows the levels, and saves what they earn. Failing a level is no error.
func (s *Session) Play(ctx context.Context, player Player) error {
	if s.grown {
		if err := errors.Join(s.writeReadme(), s.save()); err != nil {
			return err
		}
	}
	p := &s.Profile
	if p.Epic && s.Level == 0 {
		return s.playEpic(ctx, player)
	}
	number := p.Level
	if s.Level != 0 {
		number = s.Level
	}
	result, err := s.playLevel(ctx, player, number)
	switch {
	case err != nil:
		return err
	case !result.passed:
		if result.clue != "" && s.Ask != nil && s.Ask("Would you like a clue?", false) {
			s.printf("%s\n", strings.TrimSpace(paragraph("Clue: ", result.clue)))
		}
		return nil
	case p.Epic || number < p.Level || s.Kit != nil:
		s.printf("That was practice: nothing is saved.\n")
		return nil
	}
	return s.advance(result.total)
}

func (s *Session) advance(earned int) error {
	p, question := &s.Profile, "Go on to the next level?"
	if p.Level == s.Levels() {
		s.printf("%s has reached the top of the tower.\n", p.Warrior())
		question = "Go on to epic mode?"
	}
	if s.Ask == nil {
		s.printf("Staying on level %d: play without --skip to go on.\n", p.Level)
		return nil
	}
	if !s.Ask(question, true) {
		s.printf("Staying on level %d.\n", p.Level)
		return nil
	}
	next := "epic mode"
	if p.Score, p.Epic = p.Score+earned, p.Level == s.Levels(); !p.Epic {
		p.Level++
		next = fmt.Sprint("level ", p.Level)
	}
	if err := errors.Join(s.writeReadme(), s.save()); err != nil {
		return err
	}
	s.printf("Tower score: %d. Next is %s: see %s\n", p.Score, next, textio.Printable(s.Readme()))
	return nil
}

func (s *Session) playEpic(ctx context.Context, player Player) error {
	var table strings.Builder
	total, ratios, graded, passed := 0, 0.0, 0, 0
	for ; passed < s.Levels(); passed++ {
		result, err := s.playLevel(ctx, player, passed+1)
		if err != nil {
			return err
		}
		if !result.passed {
			break
		}
		total += result.total
		s.printf("Epic score so far: %d\n\n", total)
		grade := "-"
		if result.ace > 0 {
			ratios, graded, grade = ratios+result.ratio(), graded+1, warrior.Grade(result.ratio())
		}
		fmt.Fprintf(&table, "%5d  %5s  %5d  %s\n", passed+1, grade, result.total, result.best)
	}
	mean := ratios / float64(max(graded, 1))
	if passed == s.Levels() {
		s.printf("level  grade  score  best possible\n%s", table.String())
		if graded > 0 {
			s.printf("Tower grade: %s\n", warrior.Grade(mean))
		}
	}
	p := &s.Profile
	if s.Kit != nil || total <= p.EpicScore {
		s.printf("Epic score: %d. The record stays at %d.\n", total, p.EpicScore)
		return nil
	}
	s.printf("Epic score: %d, a new record.\n", total)
	p.EpicScore, p.EpicRatio = total, mean
	return s.save()
}

type result struct {
	passed     bool
	total, ace int
	best, clue string
}

func (r *result) ratio() float64 { return float64(r.total) / float64(r.ace) }

// deal prepares a level. A level that is played again has the abilities gained since, as player.rb will use them.
func (s *Session) deal(ctx context.Context, number int) (*warrior.Floor, error) {
	p := &s.Profile
	var level warrior.Level
	if s.tower != nil {
		level = s.tower.Levels[number-1]
		level.Abilities = s.tower.Levels[p.Level-1].Abilities
		if s.Kit != nil {
			floor, err := s.tower.Floor(number, *s.Kit)
			if err != nil {
				return nil, err
			}
			level = floor.Level()
		}
	} else {
		game := p.DarkGames
		var err error
		if s.Game != nil {
			game = *s.Game
		} else {
			p.DarkGames++
			err = s.save()
		}
		if err == nil {
			level, err = dealDark(ctx, number, s.Seed, game)
		}
		if err != nil {
			return nil, err
		}
		level.Clue = darkLevel.Clue
		s.printf("Floor %d. To meet it again: --level %d --game %[1]d --seed %[3]d\n", game, number, s.Seed)
	}
	if p.RescuePoints != 0 {
		level.RescuePoints = p.RescuePoints
	}
	return warrior.NewFloor(level)
}

func (s *Session) playLevel(ctx context.Context, player Player, number int) (result, error) {
	s.printf("%s, %s tower, level %d\n", s.Profile.Warrior(), s.TowerName(), number)
	floor, err := s.deal(ctx, number)
	if err != nil {
		return result{}, err
	}
	state := floor.Start()
	visits := map[[3]uint64]int{}
	for state.Ending() == warrior.Playing {
		// Nobody wants to watch a stuck warrior use up a thousand turns at walking pace.
		const stuck = 15
		visits[state.Key()]++
		paced := visits[state.Key()] <= stuck
		s.printf("\n- turn %d -\n%s", state.Turn()+1, floor.Map(&state))
		obs := floor.ObserveAll(&state)
		action, printed, err := player.Act(ctx, &obs)
		if printed != "" {
			s.printf("%s\n", textio.Printable(strings.TrimSuffix(printed, "\n")))
		}
		if err != nil {
			return result{}, err
		}
		floor.StepAloud(&state, action, s.Profile.Warrior(), func(event sim.Event) {
			if s.printf("%s\n", event.Text); paced {
				s.pause(ctx)
			}
		})
		if err := ctx.Err(); err != nil {
			return result{}, err
		}
	}
	return s.score(ctx, floor, &state, number), nil
}

var failures = map[warrior.Ending]string{
	warrior.Died: "died", warrior.Exploded: "was blown up", warrior.OutOfTurns: "ran out of turns",
}

func (s *Session) score(ctx context.Context, floor *warrior.Floor, state *warrior.State, number int) result {
	const budget = 200_000 // a fraction of a second
	level, score := floor.Level(), floor.Score(state)
	r := result{passed: state.Ending() == warrior.Passed, total: score.Total, ace: level.AceScore, clue: level.Clue}
	if !r.passed {
		s.printf("\nLevel %d failed: %s %s in turn %d.\n", number, s.Profile.Warrior(), failures[state.Ending()], state.Turn())
		return r
	}
	plan := towerplan.Solve(ctx, floor, budget)
	if r.best = fmt.Sprint(max(plan.Score, r.total)); !plan.Optimal {
		r.best = "at least " + r.best
	}
	if s.tower == nil {
		r.ace = (plan.Score*4 + 4) / 5 // the planner sees in the dark, so four fifths of its score is ace play
	}
	s.printf("\nLevel %d passed in %s.\nLevel score: %d\nTime bonus: %d\n", number, textio.Counted(state.Turn(), "turn"),
		score.Points, score.TimeBonus)
	if score.Cleared {
		s.printf("Clear bonus: %d\n", score.ClearBonus)
	}
	s.printf("Total: %d (best possible: %s)\n", r.total, r.best)
	if s.Profile.Epic && r.ace > 0 {
		s.printf("Grade: %s\n", warrior.Grade(r.ratio()))
	}
	return r
}

func (s *Session) printf(format string, args ...any) { fmt.Fprintf(s.Out, format, args...) }

func (s *Session) pause(ctx context.Context) {
	pause := s.Pause
	if s.Profile.Epic {
		pause /= 2
	}
	if pause > 0 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
