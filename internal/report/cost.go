package report

import (
	"fmt"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// costLines tells what each bot outside Go spent on a decision.
func costLines(costs []sim.Cost) (lines []string) {
	for _, cost := range costs {
		lines = append(lines, cost.Bot+" took "+CostText(cost))
	}
	return lines
}

// CostText words a cost without its bot.
func CostText(cost sim.Cost) string {
	amount := threeDigits(1e6*cost.CPUSeconds) + " µs of CPU time"
	if cost.Fuel > 0 {
		amount = threeDigits(cost.Fuel) + " fuel"
	} else if cost.CPUSeconds >= 1e-3 {
		amount = threeDigits(1e3*cost.CPUSeconds) + " ms of CPU time"
	}
	return fmt.Sprintf("%s a decision, over %s", amount, textio.Counted(cost.Decisions, "decision"))
}

func threeDigits(amount float64) string {
	if amount >= 100 {
		return textio.Grouped(uint64(amount + 0.5))
	}
	return fmt.Sprintf("%.3g", amount)
}
