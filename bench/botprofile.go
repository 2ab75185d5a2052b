package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/playout/playout/internal/botprofile"
)

// addBots merges the samples of the bots outside Go into a CPU profile's file.
func addBots(path string, bots *botprofile.Recording) error {
	parsed, err := readProfile(path)
	if err != nil {
		return err
	}
	if merged, err := bots.MergeInto(parsed); !merged || err != nil {
		return err
	}
	var data bytes.Buffer
	if err := parsed.Write(&data); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}

// summarizeBots gives each outside bot's share of the total, and its hottest functions with their shares of its own time.
func summarizeBots(parsed *profile.Profile, column int, total int64) string {
	samples := map[string][]*profile.Sample{}
	for _, sample := range parsed.Sample {
		for _, bot := range sample.Label[botprofile.OutsideLabel] {
			samples[bot] = append(samples[bot], sample)
		}
	}
	var text strings.Builder
	for _, bot := range slices.Sorted(maps.Keys(samples)) {
		byFunction, own, hasCode := hottestOfBot(samples[bot], column)
		who := "Bot " + bot
		if bot == botprofile.Engine {
			who = "The engine"
		}
		fmt.Fprintf(&text, "%s took %.1f%% of the CPU time.", who, 100*float64(own)/float64(max(total, 1)))
		if hasCode && own > 0 {
			text.WriteString(ranking(" Its hottest functions, each with its hottest line:", byFunction, own))
		} else {
			text.WriteString(" There are no samples of its code.\n")
		}
	}
	return text.String()
}

func hottestOfBot(samples []*profile.Sample, column int) (byFunction map[string]int64, total int64, hasCode bool) {
	byLine := map[*profile.Function]map[int64]int64{}
	byFunction = map[string]int64{}
	for _, sample := range samples {
		value, line := sample.Value[column], sample.Location[0].Line[0]
		if total += value; len(sample.Location) == 1 { // the bot's name alone
			byFunction["(not sampled)"] += value
			continue
		}
		if byLine[line.Function] == nil {
			byLine[line.Function] = map[int64]int64{}
		}
		byLine[line.Function][line.Line] += value
		hasCode = hasCode || line.Function.Name != botprofile.Starting
	}
	for function, lines := range byLine {
		name := function.Name
		hottest := slices.MaxFunc(slices.Sorted(maps.Keys(lines)), func(a, b int64) int { return cmp.Compare(lines[a], lines[b]) })
		if function.Filename != "" {
			name += fmt.Sprintf("  %s:%d", filepath.Base(function.Filename), hottest)
		}
		for _, value := range lines {
			byFunction[name] += value
		}
	}
	return byFunction, total, hasCode
}
