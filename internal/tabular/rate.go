package tabular

import (
	"fmt"
	"strconv"

	"github.com/playout/playout/internal/textio"
)

// Rate writes a rate to three digits, or "-" for none.
func Rate(rate float64) string {
	if rate == 0 {
		return "-"
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", rate), 64)
	if rounded >= 1000 {
		return textio.Grouped(uint64(rounded))
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
