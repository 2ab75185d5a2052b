//go:build unix && !linux

package extern

// Only Linux lets a process adopt its descendants, so elsewhere one that leaves its process group is out of reach.
type orphanage struct{}

var orphans orphanage

func (orphanage) expect() {}

func (orphanage) collect(int) {}
