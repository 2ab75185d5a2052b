package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/extern"
)

// AddPythonFlag adds --python. The choice belongs to this machine and not to a job, so it goes into the environment.
func AddPythonFlag(flags *pflag.FlagSet) {
	usage := "the `PROGRAM` that runs .py files (default $" + extern.PythonVariable + ", or the first python3 on PATH that works)"
	flags.Func("python", usage, func(program string) (err error) {
		if program != "" && filepath.Base(program) != program { // a worker moves into the folder of its bots
			if program, err = filepath.Abs(program); err != nil {
				return err
			}
		}
		return os.Setenv(extern.PythonVariable, program)
	})
}
