package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestAllFourUsesWork(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	main()
	printed, _ := os.ReadFile(file.Name())
	want := `^run: hold-at-20 wins 0\.[67]\d+ .*\ncompare: verdict a after \d+ games\nbench: [1-9]\d* games .*\nfuzz: 1000 cases pass\n$`
	if !regexp.MustCompile(want).Match(printed) {
		t.Errorf("it printed:\n%s", printed)
	}
}
