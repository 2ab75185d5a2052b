package warriorgame

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/warrior/internal/climb"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
)

type playSession struct {
	cmd              *cobra.Command
	answers          *bufio.Scanner
	dir, tower, kit  string
	level, game      int
	seed             uint64
	seconds          float64
	moveTimeout      time.Duration
	skip, watchFiles bool
}

func playCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Play the current level with player.rb, score it and advance",
		Long: "Play the current level with player.rb, score it and advance. Above the last level comes epic mode, which\n" +
			"plays and grades the whole tower.\n\n" +
			"It works in a folder from 'warrior init' or from the rubywarrior gem, whose files it never changes.",
		Example: "  playout warrior play\n  playout warrior play --watch -t 0.1\n  playout warrior play -d rubywarrior/ada-beginner -l 3",
		Args:    cobra.NoArgs,
	}
	p, flags := &playSession{cmd: cmd, seed: cmdkit.DefaultSeed}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&p.dir, "directory", "d", ".", "the player's folder, or the `DIR` that holds rubywarrior/")
	flags.IntVarP(&p.level, "level", "l", 0, "play level `N`; an earlier one is practice, and nothing is saved")
	flags.BoolVarP(&p.skip, "skip", "s", false, "ask nothing; as in the gem, a pass then does not advance")
	flags.Float64VarP(&p.seconds, "time", "t", 0, "pause this many `SECONDS` after each event (default 0.6 on a terminal)")
	flags.BoolVar(&p.watchFiles, "watch", false, "play again whenever a Ruby file in the folder is saved, and advance without asking")
	flags.StringVar(&p.tower, "tower", "", "of several warriors, play the one in this `TOWER`")
	flags.StringVar(&p.kit, "abilities", "", "practise with this `KIT`: normal, epic or all")
	cmdkit.IntVar(flags, &p.seed, "seed", "the seed of the dark tower's floors")
	cmdkit.IntVar(flags, &p.game, "game", "in the dark tower, play this floor rather than a new one")
	flags.DurationVar(&p.moveTimeout, "move-timeout", 10*time.Second, "the `TIME` that the player has for one turn")
	cmd.RunE = func(*cobra.Command, []string) error { return p.run() }
	return cmd
}

func (p *playSession) run() error {
	const maxSeconds, usualSeconds = 3600, 0.6
	flags := p.cmd.Flags()
	switch {
	case !(p.seconds >= 0 && p.seconds <= maxSeconds):
		return cmdkit.Usagef("--time is %v: it must be from 0 to %d seconds", p.seconds, maxSeconds)
	case flags.Changed("level") && p.level < 1:
		return cmdkit.Usagef("--level is %d: levels count from 1", p.level)
	case p.moveTimeout <= 0:
		return cmdkit.Usagef("--move-timeout is %v: it must be above 0", p.moveTimeout)
	case !flags.Changed("time") && cmdkit.IsTerminal(p.cmd.OutOrStdout()):
		p.seconds = usualSeconds
	}
	p.answers = bufio.NewScanner(p.cmd.InOrStdin())
	dir, err := p.chooseFolder()
	if err != nil {
		return cmdkit.Usage(err)
	}
	session, err := p.session(dir)
	if err != nil {
		return cmdkit.Usage(err)
	}
	if p.watchFiles {
		return p.watch(session.Folder)
	}
	return p.play(p.cmd.Context(), session)
}

func (p *playSession) chooseFolder() (string, error) {
	found, err := climb.Find(p.dir)
	if err != nil {
		return "", err
	}
	var dirs []string
	var menu strings.Builder
	for _, dir := range found {
		folder, err := climb.Open(dir)
		if err != nil || p.tower == "" || strings.EqualFold(p.tower, folder.TowerName()) {
			dirs = append(dirs, dir)
			fmt.Fprintf(&menu, "\n  %d  %s", len(dirs), dir)
		}
	}
	switch {
	case len(dirs) == 1:
		return dirs[0], nil
	case len(found) == 0:
		return "", fmt.Errorf("there is no warrior in %s: make one with '%s warrior init', or name its folder with -d", p.dir, program.Name)
	case len(dirs) == 0:
		return "", fmt.Errorf("no warrior in %s is in the tower %s", p.dir, textio.Quote(p.tower))
	}
	answer := p.readAnswer("There are several warriors:" + textio.Printable(menu.String()) + "\nWhich one plays? ")
	if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(dirs) {
		return dirs[n-1], nil
	}
	return "", errors.Join(p.cmd.Context().Err(), fmt.Errorf("answer with a number from 1 to %d, or name a folder with -d", len(dirs)))
}

func (p *playSession) session(dir string) (*climb.Session, error) {
	folder, err := climb.Open(dir)
	if err != nil {
		return nil, err
	}
	s := &climb.Session{
		Folder: folder, Out: p.cmd.OutOrStdout(), Pause: time.Duration(p.seconds * float64(time.Second)),
		Level: p.level, Seed: p.seed,
	}
	if !p.skip {
		s.Ask = p.ask
	}
	for _, flag := range []string{"game", "seed"} {
		if p.cmd.Flags().Changed(flag) && !folder.Dealt() {
			return nil, fmt.Errorf("--%s chooses among the dark tower's floors, and the floors of %s are fixed", flag, folder.TowerName())
		}
	}
	if p.cmd.Flags().Changed("game") {
		s.Game = &p.game
	}
	if p.kit != "" {
		kit, err := warrior.ParseKit(p.kit)
		if err != nil {
			return nil, fmt.Errorf("--abilities: %w", err)
		}
		s.Kit = &kit
	}
	return s, s.Check()
}

func (p *playSession) play(ctx context.Context, session *climb.Session) error {
	if _, err := os.Stat(session.Player()); errors.Is(err, fs.ErrNotExist) {
		return cmdkit.Usagef("%s is missing: put it back, or make a new one with '%s bot new warrior %[1]s'", session.Player(), program.Name)
	}
	player, err := session.StartPlayer(ctx, extern.Adapter(ruby), p.moveTimeout)
	if err != nil {
		return err
	}
	return errors.Join(session.Play(ctx, player), player.Close(), ctx.Err())
}

// ask takes an empty answer, or the end of the input, for the usual one.
func (p *playSession) ask(question string, usual bool) bool {
	if p.watchFiles {
		return usual
	}
	choices := map[bool]string{true: " [Y/n] ", false: " [y/N] "}[usual]
	answer := strings.ToLower(p.readAnswer(question + choices))
	return p.cmd.Context().Err() == nil && (answer == "y" || answer == "yes" || answer == "" && usual)
}

func (p *playSession) readAnswer(prompt string) (answer string) {
	fmt.Fprint(p.cmd.ErrOrStderr(), prompt)
	typed, read := false, make(chan bool, 1)
	go func() { read <- p.answers.Scan() }()
	select {
	case typed = <-read:
		answer = strings.TrimSpace(p.answers.Text())
	case <-p.cmd.Context().Done():
	}
	if !typed || !cmdkit.IsTerminal(p.cmd.InOrStdin()) {
		fmt.Fprintln(p.cmd.ErrOrStderr())
	}
	return answer
}

// watch plays until Ctrl-C. A save cuts short the play that is being shown.
func (p *playSession) watch(folder *climb.Folder) error {
	for p.cmd.Context().Err() == nil {
		ctx, saved := context.WithCancel(p.cmd.Context())
		go func(stamp string) {
			defer saved()
			awaitSave(ctx, folder, stamp)
		}(folder.Stamp())
		session, err := p.session(folder.Dir)
		if err == nil {
			err = p.play(ctx, session)
		}
		if ctx.Err() == nil {
			if err != nil {
				fmt.Fprintln(p.cmd.ErrOrStderr(), textio.Printable(err.Error()))
			}
			fmt.Fprintf(p.cmd.ErrOrStderr(), "Watching %s: save to play again, or press Ctrl-C.\n", textio.Printable(folder.Dir))
		}
		<-ctx.Done()
		fmt.Fprintln(p.cmd.OutOrStdout())
	}
	return p.cmd.Context().Err()
}

// awaitSave returns once the files differ from a stamp and have come to rest, since editors save in several steps.
func awaitSave(ctx context.Context, folder *climb.Folder, stamp string) {
	ticks := time.Tick(100 * time.Millisecond)
	for last := stamp; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now := folder.Stamp()
		if now != stamp && now == last {
			return
		}
		last = now
	}
}
