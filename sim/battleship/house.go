package battleship

import (
	"errors"
	"fmt"

	"github.com/playout/playout/internal/textio"
)

// An Announcement is what the answer to a sinking shot tells of the ship. The zero value is its name.
type Announcement string

// The announcements that tell less than the name. For none at all there is Rules.Silent.
const (
	AnnounceSize Announcement = "size"
	AnnounceSunk Announcement = "sunk" // only that some ship sank
)

var announceWords = []string{"name", "none", string(AnnounceSize), string(AnnounceSunk)}

// Announces returns what is told of a sink: "name", "size", "sunk" or "none".
func (r *Rules) Announces() string {
	switch {
	case r.Silent:
		return "none"
	case r.Announce == "":
		return "name"
	}
	return string(r.Announce)
}

// SetAnnounces sets Announce and Silent from a word that Announces returns, in any letter case.
func (r *Rules) SetAnnounces(word string) error {
	i, err := textio.Choose("announcement", word, announceWords)
	if err != nil {
		return err
	}
	if r.Announce, r.Silent = "", i == 1; i > 1 {
		r.Announce = Announcement(announceWords[i])
	}
	return nil
}

func (r *Rules) checkAnnounce() error {
	switch {
	case r.Announce == "":
		return nil
	case r.Announce != AnnounceSize && r.Announce != AnnounceSunk:
		return fmt.Errorf("announce is %s: it must be size or sunk, or be left out", textio.Quote(string(r.Announce)))
	case r.Silent:
		return errors.New("sinks cannot be both silent and announced")
	}
	return nil
}

// sinkNaming returns how a referee names a sink that is announced. Where hits are named, so is the last one.
func (r *Rules) sinkNaming() Naming {
	switch {
	case r.NameHits || r.Announce == "":
		return 0
	case r.Announce == AnnounceSize:
		return SizeOnly
	}
	return Nameless
}

// Preset returns well-known rules by name: "russian", "hasbro" or "salvo". None of them is played with spysubs.
func Preset(name string) (Rules, error) {
	rules := Standard()
	i, err := textio.Choose("preset", name, []string{"russian", "hasbro", "salvo"})
	switch {
	case err != nil:
	case i == 0:
		rules.NoTouch, rules.Announce, rules.Again = true, AnnounceSunk, true
		rules.Fleet, err = ParseFleet("4,3,3,2,2,2,1,1,1,1")
	case i == 1:
		rules.NameHits = true
	default:
		rules.Salvo = true
	}
	return rules, err
}
