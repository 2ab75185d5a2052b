package bench

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/textio"
)

// The loop that times the reference core is no part of any workload.
var timingLoop = regexp.MustCompile(`bench\.PCGNanos$`)

// On a busy machine many samples fall just as the scheduler interrupts a function. They belong to that function.
var preemption = regexp.MustCompile(`^runtime\.asyncPreempt$`)

// hottest returns a function that sums up one sample type of a pprof file, by label and by function.
func hottest(sampleType string) func(path string) (string, error) {
	return func(path string) (string, error) {
		parsed, err := readProfile(path)
		if err != nil {
			return "", err
		}
		column, err := parsed.SampleIndexByName(sampleType)
		if err != nil {
			return "", err
		}
		parsed.FilterSamplesByName(nil, timingLoop, preemption, nil)
		return summarizeSamples(parsed, column), nil
	}
}

func readProfile(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}

func summarizeSamples(parsed *profile.Profile, column int) string {
	var total int64
	byLabel, byFunction := map[string]int64{}, map[string]int64{}
	for _, sample := range parsed.Sample {
		value := sample.Value[column]
		total += value
		if sample.Label[botprofile.OutsideLabel] == nil && len(sample.Location) > 0 && len(sample.Location[0].Line) > 0 {
			byFunction[shortName(sample.Location[0].Line[0].Function.Name)] += value
		}
		if labels := slices.Concat(sample.Label["game"], sample.Label["phase"], sample.Label["bot"]); len(labels) > 0 {
			byLabel[strings.Join(labels, " ")] += value
		}
	}
	kind := parsed.SampleType[column]
	amount := textio.Counted(total, "byte") + " allocated"
	if kind.Unit == "nanoseconds" {
		amount = fmt.Sprintf("%v of %s", time.Duration(total).Round(time.Microsecond), kind.Type)
	}
	bots, title := summarizeBots(parsed, column, total), "Hottest functions:"
	if bots != "" {
		title = "Hottest functions in Go:"
	}
	return "The profile holds " + amount + ".\n" + ranking("By game, phase and bot:", byLabel, total) + bots + ranking(title, byFunction, total)
}

func ranking(title string, amounts map[string]int64, total int64) string {
	const most = 12
	if len(amounts) == 0 || total == 0 {
		return ""
	}
	names := slices.SortedFunc(maps.Keys(amounts), func(a, b string) int {
		return cmp.Or(cmp.Compare(amounts[b], amounts[a]), cmp.Compare(a, b))
	})
	var text strings.Builder
	text.WriteString(title + "\n")
	for _, name := range names[:min(most, len(names))] {
		fmt.Fprintf(&text, "  %5.1f%%  %s\n", 100*float64(amounts[name])/float64(total), name)
	}
	return text.String()
}

// shortName drops the import path and the type arguments from a function's name.
func shortName(name string) string {
	if open, end := strings.Index(name, "["), strings.LastIndex(name, "]"); open >= 0 && end > open {
		name = name[:open] + name[end+1:]
	}
	return name[strings.LastIndex(name, "/")+1:]
}
