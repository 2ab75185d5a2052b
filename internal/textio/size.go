package textio

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:([kmgt])(?:i?b?)|b?)$`)

const sizeUnits = "kmgt"

// ParseSize reads a number of bytes typed as 512M, 512MB, 1.5GiB or 65536. Every unit is a power of 1024.
func ParseSize(text string) (uint64, error) {
	parts := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return 0, fmt.Errorf("%s is not a size: write it like 256MB or 2GB", Quote(text))
	}
	size, _ := strconv.ParseFloat(parts[1], 64)
	if parts[2] != "" {
		size = math.Ldexp(size, 10*(1+strings.Index(sizeUnits, parts[2])))
	}
	if size > 1<<50 {
		return 0, fmt.Errorf("%s is too large", Quote(text))
	}
	return uint64(size), nil
}

// Size writes a number of bytes exactly, in a form that ParseSize reads.
func Size(bytes uint64) string {
	unit := "B"
	for _, letter := range strings.ToUpper(sizeUnits) {
		if bytes == 0 || bytes%1024 != 0 {
			break
		}
		bytes, unit = bytes/1024, string(letter)+"iB"
	}
	return fmt.Sprint(bytes, unit)
}
