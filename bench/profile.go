package bench

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/profile"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/textio"
)

var profileKinds = []struct {
	name, file, viewer string
	option             func(*profile.Profile)
	summarize          func(path string) (string, error)
}{
	{"cpu", "cpu.pprof", "pprof -http=localhost:0", profile.CPUProfile, hottest("cpu")},
	{"mem", "mem.pprof", "pprof -http=localhost:0", profile.MemProfileAllocs, hottest("alloc_space")},
	{"block", "block.pprof", "pprof -http=localhost:0", profile.BlockProfile, hottest("delay")},
	{"mutex", "mutex.pprof", "pprof -http=localhost:0", profile.MutexProfile, hottest("delay")},
	{"trace", "trace.out", "trace", profile.TraceProfile, summarizeTrace},
}

// ProfileKinds returns the kinds that StartProfile takes.
func ProfileKinds() []string {
	var names []string
	for _, kind := range profileKinds {
		names = append(names, kind.name)
	}
	return names
}

// A Profile is being recorded. A process can record one at a time.
type Profile struct {
	kind         int
	dir, scratch string
	recording    interface{ Stop() }
	bots         *botprofile.Recording // set for a CPU profile
}

// StartProfile starts to record a profile, to be saved in a folder. Run games under sim.WithLabels to have a CPU
// profile split by game, phase and bot. It also covers the bots outside Go that are opened after this call.
func StartProfile(kind, dir string) (*Profile, error) {
	index, err := textio.Choose("profile", kind, ProfileKinds())
	if err != nil {
		return nil, err
	}
	// Recording into a scratch folder keeps an earlier profile whole until this one is. Making that folder here also
	// turns a bad path into an error, where pkg/profile would end the process.
	p := &Profile{kind: index, dir: dir}
	if err = os.MkdirAll(dir, 0o777); err == nil {
		p.scratch, err = os.MkdirTemp(dir, ".playout-profile-")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to the folder %s: %w", dir, err)
	}
	p.recording = profile.Start(profileKinds[index].option, profile.ProfilePath(p.scratch), profile.NoShutdownHook, profile.Quiet)
	if profileKinds[index].name == "cpu" {
		p.bots = botprofile.Start()
	}
	return p, nil
}

// Stop saves the profile and sums it up in words: the hottest functions or, for a trace, how long workers were blocked.
func (p *Profile) Stop() (summary string, err error) {
	p.recording.Stop()
	kind := profileKinds[p.kind]
	path := filepath.Join(p.dir, kind.file)
	if p.bots != nil {
		p.bots.Stop()
		if err := addBots(filepath.Join(p.scratch, kind.file), p.bots); err != nil {
			return "", err
		}
	}
	if err := os.Rename(filepath.Join(p.scratch, kind.file), path); err != nil {
		return "", err
	}
	_ = os.Remove(p.scratch)
	if summary, err = kind.summarize(path); err != nil {
		return "", fmt.Errorf("cannot read %s back: %w", path, err)
	}
	return fmt.Sprintf("%sExplore it with: go tool %s %s\n", summary, kind.viewer, textio.ShellWord(path)), nil
}
