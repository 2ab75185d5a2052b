package shipodds

// A pace estimates how much of a search is done, by giving the branches of each node equal shares of it.
type pace struct {
	budget      int64 // at the start
	share, done float64
}

// enter starts a branch, and returns what will be done after it.
func (p *pace) enter(share float64) (after float64) {
	p.share = share
	return p.done + share
}

// leave ends a branch. Once a fair part of the budget is spent, it gives up on a search that would need many times the
// whole, which leaves the time to the sampler.
func (c *counter) leave(after float64) {
	const trial, hopeless = 32, 16 // the part of the budget, and the multiple
	c.pace.done = after
	if spent := c.pace.budget - c.budget; c.thorough && !c.anyFleet && spent > c.pace.budget/trial &&
		float64(spent) > after*hopeless*float64(c.pace.budget) {
		c.budget = -1
	}
}
