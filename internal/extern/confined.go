package extern

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/playout/playout/internal/extern/confine"
)

// confinedEnv keeps numerical libraries from starting a thread for each core, and the OpenMP of LLVM and Intel from
// binding one to a core: that is denied, and they would abort.
var confinedEnv = []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "KMP_AFFINITY=disabled"}

// limit makes the launcher hold its processes to these limits.
func (l *launcher) limit(ctx context.Context, limits Limits) (err error) {
	if l.memory = limits.Memory; !limits.Confine {
		return nil
	}
	var language confine.Installation
	var env []string
	if l.isCommand() {
		language, err = confine.LocateFor(ctx, l.ref.Name, l.ref.Files())
	} else {
		language, err = confine.Locate(ctx, l.name, l.path)
		l.path, env = language.Program, l.env
	}
	if err != nil {
		return err
	}
	policy, err := confine.ForEntry(l.ref, language)
	policy.Env = append(append(policy.Env, confinedEnv...), env...)
	policy.Fork, policy.MaxData, l.policy = l.isCommand(), maxData(l.memory), &policy
	return err
}

// confine returns the temporary folder that it gives a command, or "" if the bot is not confined.
func (l *launcher) confine(cmd *exec.Cmd) (temp string, err error) {
	if l.policy == nil {
		return "", nil
	}
	policy := *l.policy
	if policy.Temp, err = confine.NewTemp(); err != nil {
		return "", err
	}
	return policy.Temp, policy.Apply(cmd)
}

// checkOwn keeps a confined bot from having this process read a file for it.
func (l *launcher) checkOwn(files []string) error {
	for _, file := range files {
		if l.policy != nil && !l.policy.Reads(file) {
			return fmt.Errorf("%s is not its own%s", file, confinedHint)
		}
	}
	return nil
}

const confinedHint = ". Under --confine a bot reads only its own file, or all in its folder if it is entered as one"

// hint explains a failure to start that confinement may have caused.
func (l *launcher) hint(detail string) string {
	for _, sign := range []string{"Permission denied", "No module named", "LoadError"} {
		if l.policy != nil && strings.Contains(detail, sign) {
			return strings.TrimRight(detail, "\n") + "\n" + confinedHint[2:]
		}
	}
	return detail
}
