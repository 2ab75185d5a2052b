//go:build unix && !linux

package extern

// Only Linux lets a process adopt its descendants, so elsewhere one that leaves its process group is out of reach.
type orphanReaper struct{}

var orphans orphanReaper

func (orphanReaper) expect() {}

func (orphanReaper) collect(int) {}
