package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of /proc's processor times.
const tick = 10 * time.Millisecond

// field returns a value from one of /proc's files of "name: value" lines.
func field(file, name string) string {
	text, _ := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return "unknown"
}

// sampleMemory notes a process's resident memory each second, until the function that it returns is called.
func sampleMemory(pid int) func() []float64 {
	quit, all := make(chan struct{}), make(chan []float64)
	go func() {
		var samples []float64
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-ticks:
				kB, _ := strconv.ParseFloat(strings.TrimSuffix(field(fmt.Sprintf("/proc/%d/status", pid), "VmRSS"), " kB"), 64)
				samples = append(samples, kB/1024)
			case <-quit:
				all <- samples
				return
			}
		}
	}()
	return func() []float64 {
		close(quit)
		return <-all
	}
}

func cpuTime(pid int) time.Duration {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var user, system time.Duration
	if fields := strings.Fields(string(text)); len(fields) > 14 {
		_, _ = fmt.Sscan(fields[13]+" "+fields[14], &user, &system)
	}
	return (user + system) * tick
}

// machineTime returns the processor time that all programs have taken, and that the host has kept from them.
func machineTime() time.Duration {
	text, _ := os.ReadFile("/proc/stat")
	var name string
	var user, nice, system, idle, waiting, hard, soft, stolen time.Duration
	_, _ = fmt.Sscan(string(text), &name, &user, &nice, &system, &idle, &waiting, &hard, &soft, &stolen)
	return (user + nice + system + hard + soft + stolen) * tick
}
