package sim

// Renew makes the player call an entrant's New again before its next game. It keeps its engines and its agents.
func (g *gameState[O, A]) Renew(entrant int) {
	seats := len(g.bots)
	clear(g.made[entrant*seats : (entrant+1)*seats])
	g.seating = nil
}

// Renew renews the entrant in every game that the batcher keeps.
func (b *batcher[O, A]) Renew(entrant int) {
	b.local.Renew(entrant)
	for _, f := range b.flights {
		f.Renew(entrant)
	}
}
