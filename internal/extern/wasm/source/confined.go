package source

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/confine"
)

// Limits on a confined compiler.
const (
	maxBuildData = 4 << 30
	maxBuildCPU  = 5 * time.Minute
	maxBuildTime = 20 * time.Minute
)

// ConfinedTo returns a builder whose compilers read only one bot's files, and their own.
func (builder Builder) ConfinedTo(ctx context.Context, ref botref.Ref) Builder {
	builder.Confine = func(command *exec.Cmd, scratch string) error {
		name := command.Args[0]
		compiler, err := confine.Locate(ctx, name, command.Path)
		if err != nil {
			return err
		}
		policy, err := confine.ForEntry(ref, compiler)
		if err != nil {
			return err
		}
		policy.Temp, policy.Fork, policy.MaxData, policy.MaxCPU = scratch, true, maxBuildData, maxBuildCPU
		if name == goCommand.program {
			if err := builder.allowGo(&policy, command.Dir); err != nil {
				return err
			}
		}
		command.Path, command.Args[0] = compiler.Program, compiler.Program
		return policy.Apply(command)
	}
	return builder
}

// allowGo adds a cache apart from the user's, and the go.mod above the bot, without which Go gives up.
func (builder Builder) allowGo(policy *confine.Policy, dir string) error {
	policy.Env = slices.Concat(policy.Env, goCommand.env, []string{"GOWORK=off", "GOENV=off"})
	if builder.CacheDir != "" {
		cache, err := filepath.Abs(builder.CacheDir + "-confined-go")
		if err == nil {
			err = os.MkdirAll(cache, 0o700)
		}
		if err != nil {
			return err
		}
		policy.Write, policy.Env = append(policy.Write, cache), append(policy.Env, "GOCACHE="+cache)
	}
	policy.List = append(policy.List, dir)
	for ; !strings.HasSuffix(dir, string(filepath.Separator)); dir = filepath.Dir(dir) {
		for _, name := range []string{"go.mod", "go.sum"} {
			if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
				policy.Read = append(policy.Read, filepath.Join(dir, name))
			}
		}
	}
	return nil
}
