package battleshipgame

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/playout/playout/games/battleship/internal/ansible"
	"github.com/playout/playout/games/battleship/internal/play"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/sim/battleship"
)

func playCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Play a bot in the terminal, or get advice on a game played elsewhere",
		Example: "  playout battleship play\n  playout battleship play --bot parity+edge --layout my-fleet.yml\n" +
			"  playout battleship play --mode solo\n  playout battleship play --assist --rules russian\n" +
			"  playout battleship play --bot wary+cunning\n  playout battleship play --assist --fleets sam.jsonl --record",
		Args: cobra.NoArgs,
	}
	flags, usual, codes := cmd.Flags(), battleship.DefaultGuesses(), battleship.SpysubCodes()
	flags.SortFlags = false
	bot := flags.String("bot", "master", "the built-in `BOT` that you play in a duel")
	layout := flags.String("layout", "", "take your fleet from this YAML `FILE`")
	guesses := flags.IntSlice("guesses", usual[:], "your two spysub `GUESSES`, from 12, 8, 7, 14 and 20")
	seed := freshSeedFlag(cmd, "the seed")
	assist := flags.Bool("assist", false, "advise on a game played elsewhere: you type each answer")
	typed := flags.String("shots", "", "with --assist, the `SHOTS` so far, as in \"e5 miss, f6 hit\"")
	readAdvice := adviceFlags(flags)
	readSettings := settingsFlags(flags, "duel")
	cmd.MarkFlagsMutuallyExclusive("assist", "layout")
	cmd.RunE = func(*cobra.Command, []string) error {
		settings, err := readSettings()
		if err != nil {
			return cmdkit.Usage(err)
		}
		switch {
		case *assist && flags.Changed("bot"):
			return cmdkit.Usagef("--assist plays no bot: name the one that advises with --hints")
		case !*assist && (flags.Changed("fleets") || flags.Changed("record")):
			return cmdkit.Usagef("--fleets and --record go with --assist")
		}
		hints, record, err := readAdvice(settings.Rules)
		if err != nil {
			return cmdkit.Usage(err)
		}
		hints.Seed = seed()
		console := &play.Console{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Colour: cmdkit.UseColour(cmd.OutOrStdout())}
		console.Columns, _, _ = term.GetSize(int(os.Stdout.Fd())) // without a terminal, boards are stacked
		if *assist {
			shots, err := settings.ParseShots(*typed)
			if err != nil {
				return cmdkit.Usagef("--shots: %w", err)
			}
			return cmdkit.Usage(play.Assist(cmd.Context(), console, settings, shots, hints, record))
		}
		switch {
		case flags.Changed("shots"):
			return cmdkit.Usagef("--shots goes with --assist")
		case len(*guesses) != len(usual) || slices.ContainsFunc(*guesses, func(n int) bool { return !slices.Contains(codes[:], n) }):
			return cmdkit.Usagef("--guesses takes two of 12, 8, 7, 14 and 20, as in 12,20")
		case !settings.Duel && (flags.Changed("bot") || flags.Changed("layout")):
			return cmdkit.Usagef("--bot and --layout go with --mode duel")
		}
		match := play.Match{Settings: settings, Seed: hints.Seed, Guesses: [2]int(*guesses), Hints: hints}
		if match.Opponent, err = namedBot(settings, *bot); err == nil && *layout != "" {
			match.Fleet, err = ansible.ReadFleet(*layout, settings.Rules)
		}
		if err != nil {
			return cmdkit.Usage(err)
		}
		return cmdkit.Usage(match.Play(cmd.Context(), console))
	}
	return cmd
}
