package wumpus

// Legal lists waiting, each walk and, if the seat has an arrow, each shot into an adjacent room.
func (e *engine) Legal(seat int, list []Action) []Action {
	me := e.players[seat]
	exits := e.exitsOf(me.room)
	list = append(list, Wait())
	for i := range exits.Count() {
		if list = append(list, Move(exits.Nth(i))); me.arrows > 0 {
			list = append(list, Shoot(exits.Nth(i)))
		}
	}
	return list
}
