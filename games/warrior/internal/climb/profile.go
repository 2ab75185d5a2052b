// Package climb is a player's way up a Ruby Warrior tower: the folder with player.rb, the profile that remembers
// progress, and the levels as they are shown.
package climb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
)

const (
	profileFormat   = 1
	maxProfileBytes = 64 << 10
	maxNameBytes    = 100
)

// A Profile is what is remembered of one warrior in one tower.
type Profile struct {
	Format       int    `json:"format"`
	Name         string `json:"name"`
	Tower        string `json:"tower"` // a built-in name, or the path of a tower file from the player's folder
	RescuePoints int    `json:"rescue_points,omitempty"`

	Level int `json:"level"` // the one to play next; in epic mode, the tower's last when that began
	Score int `json:"score"` // the sum over the levels passed in normal mode

	Epic      bool    `json:"epic"`
	EpicScore int     `json:"epic_score"` // the best total of an epic run
	EpicRatio float64 `json:"epic_ratio"` // that run's mean ratio to the ace scores; 0 if it has none

	DarkGames int `json:"dark_games,omitempty"` // how many floors have been dealt, so that the next is new
}

func parseProfile(text []byte) (p Profile, err error) {
	var header struct{ Format int }
	if err := json.Unmarshal(text, &header); err != nil {
		return p, fmt.Errorf("it is not a profile: %w", err)
	}
	if header.Format != profileFormat {
		return p, fmt.Errorf("it has format %d, and this version of Playout reads format %d", header.Format, profileFormat)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&p); err != nil {
		return p, fmt.Errorf("it is not a profile: %w", err)
	}
	return p, p.check()
}

func (p *Profile) check() error {
	switch {
	case len(p.Name) > maxNameBytes:
		return fmt.Errorf("the warrior's name is longer than the limit of %d bytes", maxNameBytes)
	case p.Tower == "":
		return errors.New("it names no tower")
	case p.Level < 1:
		return fmt.Errorf("the level is %d, and levels count from 1", p.Level)
	case p.Score < 0 || p.EpicScore < 0 || !(p.EpicRatio >= 0 && p.EpicRatio < 1e6) || p.DarkGames < 0:
		return errors.New("a score or a count is out of range")
	case p.RescuePoints < 0 || p.RescuePoints > warrior.MaxPoints:
		return fmt.Errorf("the points for a rescue must be from 1 to %d", warrior.MaxPoints)
	}
	return nil
}

// Warrior returns the name that the game calls the warrior by, fit for a terminal.
func (p *Profile) Warrior() string {
	if name := strings.Join(strings.Fields(p.Name), " "); name != "" {
		return textio.Printable(name)
	}
	return "Warrior"
}

// ahead reports whether p has climbed further than q.
func (p *Profile) ahead(q *Profile) bool {
	if p.Epic != q.Epic {
		return p.Epic
	}
	return p.Level > q.Level || p.Level == q.Level && p.EpicScore > q.EpicScore
}
