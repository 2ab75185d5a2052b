// Package cli holds the commands that all games share: flags in, reports out. It knows no game by name.
package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/catalog"
	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
)

// An App is a playout.App.
type App struct {
	Name      string
	Games     catalog.Catalog
	Workloads []bench.Workload
	Suites    []fuzz.Suite
}

// Main runs the app's local commands with the process's arguments, and returns the exit status.
func (a App) Main() int { return a.Execute(a.Root) }

// Execute names the program, checks its games, and runs the command that root makes for them.
func (a App) Execute(root func(games registry.Games) *cobra.Command) int {
	name := cmp.Or(a.Name, strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"))
	program.Name, program.Cluster = name, name+" cluster"
	if local, alone := strings.CutSuffix(name, "-cluster"); alone {
		program.Name, program.Cluster = local, name
	}
	games, err := Entries(a.Games)
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		return exitFailed
	}
	cmd := rootFor(os.Args[1:], games, root)
	cmd.Use = name
	cmd.AddCommand(versionCommand(games))
	renameInHelp(cmd)
	return execute(cmd)
}

// Root returns the local commands.
func (a App) Root(games registry.Games) *cobra.Command {
	root := &cobra.Command{Short: "Estimate how good a bot is", Example: "  playout games"}
	if len(games.Playable()) < len(games) {
		root.Short += ", and solve puzzles exactly"
	}
	if playable := games.Playable(); len(playable) > 0 {
		last := playable[len(playable)-1]
		root.Example += "\n" + runExamples(last) + "\n  playout replay " + last.Name + " --game 7" +
			"\n  playout bot new " + last.Name + "\n  playout bot check " + last.Name + " --bot " + defaultBotFile
	}
	root.AddCommand(localJobCommands(games)...)
	root.AddCommand(localTuneCommand(games), gamesCommand(games), replayCommand(games), diffCommand(games), serveCommand(games),
		cmdkit.Group("bot", "Start a bot of your own, and check it", "command", botNewCommand(games), botCheckCommand(games),
			botBuildCommand(games), botHeaderCommand(games)),
		cmdkit.Group("game", "Start a game of your own", "command", gameNewCommand()),
		benchCommand(workloadsOf(games, a.Workloads)), fuzzCommand(suitesOf(games, a.Suites)))
	for _, game := range games {
		if game.Command != nil {
			root.AddCommand(game.Command())
		}
	}
	return root
}

// plainName matches what can be typed as a game or a bot and be taken for nothing else.
var plainName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_-]*$`)

// Entries returns a catalog's games in order of name. Its errors are mistakes in a program's main function.
func Entries(list catalog.Catalog) (games registry.Games, err error) {
	var names []string
	for _, item := range list {
		game := item.Entry()
		var bots []string
		for _, bot := range game.Bots {
			bots = append(bots, bot.Name)
		}
		if err := checkNames(game.Name+" bot", bots); err != nil {
			return nil, err
		}
		if err := checkFlags(game); err != nil {
			return nil, err
		}
		games, names = append(games, game), append(names, game.Name)
	}
	slices.SortFunc(games, func(a, b *registry.Game) int { return strings.Compare(a.Name, b.Name) })
	return games, checkNames("game", names)
}

func checkNames(what string, names []string) error {
	for i, name := range names {
		if !plainName.MatchString(name) {
			return fmt.Errorf("%q cannot be the name of a %s: use letters, digits and dashes", name, what)
		}
		if slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return fmt.Errorf("there is more than one %s named %s", what, name)
		}
	}
	return nil
}

var commandInHelp = regexp.MustCompile(`(^|[\s'|])playout(-cluster)? `)

// renameInHelp lets help be written with Playout's own commands in it, whatever program shows it.
func renameInHelp(cmd *cobra.Command) {
	for _, text := range []*string{&cmd.Example, &cmd.Long} {
		*text = commandInHelp.ReplaceAllStringFunc(*text, strings.NewReplacer("playout-cluster", program.Cluster, "playout", program.Name).Replace)
	}
	for _, child := range cmd.Commands() {
		renameInHelp(child)
	}
}
