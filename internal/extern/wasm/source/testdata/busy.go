// A bot that allocates, collects garbage, sleeps and then panics.
package main

import (
	"runtime"
	"time"
)

var (
	depth, risk, bold = ParamInt("depth", 2), ParamFloat("risk", 0.25), ParamBool("bold", false)
	turns             = map[int][]byte{}
)

//go:noinline
func spin(x int32) int32 {
	for i := range int32(500_000) {
		x ^= x*x + i
	}
	return x
}

func Act(obs *Observation) Action {
	turns[len(turns)] = make([]byte, 2<<20)
	runtime.GC()
	time.Sleep(time.Hour)
	print("turn ", len(turns), " seat ", MySeat(), ": ", depth, " ", risk, " ", bold, "\n")
	if len(turns) == 3 {
		panic("third turn")
	}
	return Action{Room: spin(int32(obs.Room)) | 64}
}
