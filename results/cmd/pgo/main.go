// Pgo reduces a CPU profile of the benchmark workloads to what profile-guided optimization should see.
package main

import (
	"bytes"
	"log"
	"os"
	"regexp"

	"github.com/google/pprof/profile"

	"github.com/playout/playout/internal/textio"
)

// The harness's timing loop and the setting of labels are no part of a real run. Nor does the compiler see the code of
// outside bots and engines, whose frames hold absolute paths or <names>.
var harness = regexp.MustCompile(`bench\.PCGNanos|runtime/pprof\.|^(bot )?/|\.(py|rb)$|^<playout`)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: pgo CPU.pprof OUT.pgo")
	}
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	cpu, err := profile.ParseData(data)
	if err != nil {
		log.Fatal(err)
	}
	for _, sample := range cpu.Sample {
		sample.Label = nil
	}
	// The compiler needs only names and lines, and mappings hold the paths of the machine that made the profile.
	cpu.Mapping = nil
	for _, location := range cpu.Location {
		location.Mapping, location.Address = nil, 0
	}
	// This comes last, since it matches the paths of mappings too.
	all := len(cpu.Sample)
	if cpu.FilterSamplesByName(nil, harness, nil, nil); len(cpu.Sample) < all/4 {
		log.Fatalf("only %d of %d samples are of Playout's own code: was it built with -trimpath?", len(cpu.Sample), all)
	}
	var out bytes.Buffer
	if err := cpu.Compact().Write(&out); err != nil {
		log.Fatal(err)
	}
	if err := textio.WriteBytes(os.Args[2], out.Bytes()); err != nil {
		log.Fatal(err)
	}
}
