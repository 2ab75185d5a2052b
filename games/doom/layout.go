package doomgame

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/games/doom/internal/gym"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/doom"
)

// gameSettings are those of the rules, and of the flat view that learners and their policies get.
type gameSettings struct {
	doom.Settings
	gym.Options
}

func gameFlags(flags *pflag.FlagSet) func(io.Writer) (gameSettings, error) {
	read := doomFlags(flags)
	var o gym.Options
	layout := flags.String("layout", "", "the `NAME` of the flat view: flat (the default), or gymnasium for the arrays and actions of playout_gym.DoomEnv")
	planes := flags.String("planes", "", "in that layout, a `LIST` of what --observe frame gives: "+strings.Join(gym.PlaneNames, ", ")+" (default the first three)")
	flags.BoolVar(&o.Grayscale, "grayscale", false, "give the screen one channel")
	cmdkit.IntVar(flags, &o.Stack, "stack", "the frames that each plane holds, oldest first (default 1)")
	channels := flags.String("channels", "", "`WHERE` each plane has its channel axis: last, or first")

	return func(notes io.Writer) (s gameSettings, err error) {
		if s.Settings, err = read(notes); err != nil {
			return s, err
		}
		choose := func(flag, word string, names []string) string {
			i, unknown := textio.Choose("value", strings.TrimSpace(word), names)
			if unknown != nil {
				err = cmp.Or(err, fmt.Errorf("--%s: %w", flag, unknown))
				return ""
			}
			return names[i]
		}
		s.Options = o
		if flags.Changed("planes") {
			for word := range strings.SplitSeq(*planes, ",") {
				s.Planes = append(s.Planes, choose("planes", word, gym.PlaneNames))
			}
		}
		if flags.Changed("channels") {
			s.Channels = choose("channels", *channels, gym.ChannelOrders)
		} else if s.Planes != nil || s.Grayscale || flags.Changed("stack") {
			s.Channels = gym.ChannelOrders[0]
		}
		if flags.Changed("stack") && s.Stack < 1 {
			return s, fmt.Errorf("--stack is %d: it must be at least 1", s.Stack)
		}
		if s.Gymnasium = s.Channels != ""; flags.Changed("layout") {
			s.Gymnasium = choose("layout", *layout, gym.Layouts) == gym.Layouts[1]
		}
		return s, cmp.Or(err, s.Check(&s.Settings))
	}
}
