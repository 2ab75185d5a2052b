package climb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
)

// readmeMark tells our README, which may be replaced, from the gem's or the user's.
const readmeMark = "Playout rewrites this file for each level."

var abilityHelp = map[warrior.Ability]string{
	warrior.Walk:     "Move one square.",
	warrior.Attack:   "Strike the next square for 5 damage, or 3 backward.",
	warrior.Shoot:    "Hit the first unit within three squares for 3 damage.",
	warrior.Rescue:   "Untie the unit on the next square. A captive leaves, and earns points.",
	warrior.Bind:     "Tie up the unit on the next square, until it is hurt or untied.",
	warrior.Pivot:    "Turn to face a direction; :backward if you give none.",
	warrior.Detonate: "Deal 8 to the next square, and 4 to the four around it, yours included.",
	warrior.Throw:    "Deal 4 to each of the 3x3 squares centred two away.",
	warrior.Rest:     "Regain 2 health, up to 20.",
	warrior.Light:    "Light the torch for the next 7 turns.",

	warrior.Feel:              "The Space next to you.",
	warrior.Look:              "The next three Spaces, nearest first.",
	warrior.Health:            "Your health.",
	warrior.Listen:            "The Space of every other unit.",
	warrior.DirectionOf:       "Given a Space, the direction in which it lies.",
	warrior.DirectionOfStairs: "The direction in which the stairs lie.",
	warrior.DistanceOf:        "Given a Space, the number of steps to it.",
	warrior.Distance:          "The number of steps to the stairs, ignoring units.",
}

var darkAbilityHelp = map[warrior.Ability]string{
	warrior.Look:   "The next three Spaces while the torch burns, and otherwise [].",
	warrior.Listen: "A Space for each unit within three steps. It tells who, not where.",
}

var darkLevel = warrior.Level{
	Dark: true, Abilities: warrior.DarkAbilities,
	Story: "No light reaches this tower, and its floors never lie the same way twice. Each play deals a new one, " +
		"and they grow larger and more crowded as you climb.",
	Tip: "Every step changes distance by one, which tells you where the stairs are. If you hear a wizard, " +
		"do not wait for its second bolt.",
	Clue: "A step into an enemy's reach is free, and a step out of its line dodges. Keep the torch burning, " +
		"and go back the way you came when you need to rest.",
}

// describe returns the README of the profile's current level.
func (f *Folder) describe() (string, error) {
	p, level := &f.Profile, darkLevel
	var earlier warrior.Abilities
	if f.tower != nil {
		if level = f.tower.Levels[p.Level-1]; p.Level > 1 {
			earlier = f.tower.Levels[p.Level-2].Abilities
		}
	}
	var out strings.Builder
	if p.Epic {
		earlier = 0
		fmt.Fprintf(&out, "The %s tower: epic mode\n\n%s", f.TowerName(), paragraph("",
			"One player.rb now plays every level in a row, with all the tower's abilities, and is graded. "+
				"Practise a single level with --level."))
	} else {
		fmt.Fprintf(&out, "The %s tower: level %d of %d\n\n%s%s", f.TowerName(), p.Level, f.Levels(),
			paragraph("", level.Story), paragraph("Tip: ", level.Tip))
		if err := writeFloor(&out, level); err != nil {
			return "", err
		}
	}
	writeAbilities(&out, "Actions (one a turn)", &level, earlier, true)
	writeAbilities(&out, "Senses (free)", &level, earlier, false)
	if level.Dark {
		out.WriteString(paragraph("", "You also know warrior.floor_size, as [width, height], and warrior.floor_contents, "+
			"such as {sludge: 2, captive: 1}."))
	}
	out.WriteString(paragraph("", "A direction is :forward (the default), :backward, :left or :right. "+
		"A Space answers empty?, stairs?, wall?, enemy?, captive? and ticking?."))
	out.WriteString("Edit player.rb, then run: " + program.Name + " warrior play\n" + readmeMark + "\n")
	return out.String(), nil
}

func writeFloor(out *strings.Builder, level warrior.Level) error {
	present := []warrior.Kind{warrior.Sludge, warrior.ThickSludge, warrior.Archer, warrior.Wizard, warrior.Captive}
	if !level.Dark {
		floor, err := warrior.NewFloor(level)
		if err != nil {
			return err
		}
		start := floor.Start()
		fmt.Fprintf(out, "%s\n  >  the stairs", floor.Map(&start))
		if at := slices.IndexFunc(level.Units, func(u warrior.Unit) bool { return u.At == level.Stairs }); at >= 0 {
			fmt.Fprintf(out, ", hidden under the %v in column %d, row %d", level.Units[at].Kind, level.Stairs.X+1, level.Stairs.Y+1)
		}
		fmt.Fprintf(out, "\n  @  you, facing %v (%d health)\n", level.Facing, warrior.MaxHealth)
		present = slices.DeleteFunc(present, func(kind warrior.Kind) bool {
			return !slices.ContainsFunc(level.Units, func(u warrior.Unit) bool { return u.Kind == kind })
		})
	}
	for _, kind := range present {
		fmt.Fprintf(out, "  %c  %v (%d health", kind.Character(), kind, kind.MaxHealth())
		if kind.Shoots() {
			fmt.Fprintf(out, ", shoots %d squares for %d", warrior.Range, kind.Damage())
		} else if kind.Damage() > 0 {
			fmt.Fprintf(out, ", strikes for %d", kind.Damage())
		}
		out.WriteString(")\n")
	}
	out.WriteByte('\n')
	return nil
}

func writeAbilities(out *strings.Builder, title string, level *warrior.Level, earlier warrior.Abilities, actions bool) {
	var lines []string
	for _, a := range slices.Concat((level.Abilities &^ earlier).List(), earlier.List()) {
		help, differs := darkAbilityHelp[a]
		if !differs || !level.Dark {
			help = abilityHelp[a]
		}
		if earlier != 0 && !earlier.Has(a) {
			help = "New: " + help
		}
		if a.IsAction() == actions {
			lines = append(lines, fmt.Sprintf("  %-28s %s\n", "warrior."+a.String(), help))
		}
	}
	if lines != nil {
		fmt.Fprintf(out, "%s:\n%s\n", title, strings.Join(lines, ""))
	}
}

// paragraph wraps a text and ends it with a blank line. An empty text gives nothing.
func paragraph(lead, text string) string {
	const width = 80
	if text == "" {
		return ""
	}
	var out strings.Builder
	column := 0
	for word := range strings.FieldsSeq(lead + textio.Printable(text)) {
		if column > 0 && column+1+len(word) > width {
			out.WriteByte('\n')
			column = 0
		} else if column > 0 {
			word = " " + word
		}
		out.WriteString(word)
		column += len(word)
	}
	return out.String() + "\n\n"
}
