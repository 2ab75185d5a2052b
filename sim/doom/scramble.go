package doom

import "github.com/playout/playout/rng"

// Scramble redraws what the player cannot know: coming chance, the monsters' health and intentions, and the places of
// things behind the player's back. It serves to test that observations give none of that away, and the result is not
// fit to play on.
func (e *Env) Scramble(_ int, random *rng.Stream) {
	e.Reseed(random.Uint64(), 0)
	behind := func(at vec) bool {
		return e.rules.settings.FieldOfView < 180 &&
			at.minus(e.player.at).point().dot(e.viewDirection()) < -(2*widestRadius).units()
	}
	displace := func(at *vec) {
		low, high := e.level.low, e.level.high
		to := vec{fixed(random.Between(int(low.x), int(high.x))), fixed(random.Between(int(low.y), int(high.y)))}
		if behind(*at) && behind(to) {
			*at = to
		}
	}
	for i := range e.monsters {
		if m := &e.monsters[i]; m.alive() {
			displace(&m.at)
			m.health, m.due = int32(random.Between(1, 100)), e.tic+int32(random.Below(30))
			m.direction, m.heard = direction(random.Below(int(nowhere))), random.Below(2) == 0
		}
	}
	for i := range e.missiles {
		displace(&e.missiles[i].at)
	}
	for i := range e.items {
		displace(&e.items[i].at)
	}
}
