// Package helper is the first stage of a confined command. In a process that was started with [Rules.Args], its
// initialization applies the rules and replaces the process by the command.
//
// It imports little, so that it is initialized before the packages that are slow to start, and before a user's own.
package helper

import (
	"fmt"
	"strings"
)

// Limits on every confined command.
const (
	MaxFileSize  = 256 << 20
	maxOpenFiles = 1024
)

// name, in place of the program's own, makes a process confine itself.
const name = "playout-confine"

// Rules are as in confine.Policy, with absolute paths and the system's files among them.
type Rules struct {
	Read, List, Write   []string
	Fork                bool
	MaxData, MaxSeconds uint64
	Landlock            int
}

func (r *Rules) lists() map[string]*[]string {
	return map[string]*[]string{"read": &r.Read, "list": &r.List, "write": &r.Write}
}

// Args returns the arguments for this program's executable, its name included. The command is a path followed by all
// its arguments; without one, the process only tries the rules.
func (r Rules) Args(command ...string) []string {
	args := []string{name, fmt.Sprint(r.Fork, r.MaxData, r.MaxSeconds, r.Landlock)}
	for kind, paths := range r.lists() {
		for _, path := range *paths {
			args = append(args, kind+"="+path)
		}
	}
	return append(append(args, "--"), command...)
}

// parse reads what Args wrote after the name.
func parse(args []string) (r Rules, command []string, err error) {
	_, err = fmt.Sscan(args[0], &r.Fork, &r.MaxData, &r.MaxSeconds, &r.Landlock)
	lists := r.lists()
	for i, arg := range args[1:] {
		kind, path, _ := strings.Cut(arg, "=")
		if lists[kind] == nil {
			return r, args[i+2:], err
		}
		*lists[kind] = append(*lists[kind], path)
	}
	return r, nil, err
}
