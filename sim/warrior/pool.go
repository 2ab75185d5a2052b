package warrior

import "unsafe"

// maxPreparedBytes is the most that a tower's game spends on floors that are ready for play. It leaves room for some
// 20,000 floors of the usual sizes.
const maxPreparedBytes = 48 << 20

// A pool is the floors that a game goes through. A Floor takes many times the memory of its Level, so a pool that is
// too large to keep them makes one for each game.
type pool struct {
	size     int
	prepared []*Floor
	level    func(index int) Level // a valid one
}

func (p *pool) floor(index int) *Floor {
	if p.prepared != nil {
		return p.prepared[index]
	}
	return prepare(p.level(index))
}

// Game is NewGame of all the tower's floors, in memory that does not grow with their area. The tower must not change
// afterwards.
func (t *Tower) Game(kit Kit) (*Game, error) {
	p := &pool{size: len(t.Levels), level: func(index int) Level { return t.levelWith(index, kit) }}
	bytes := 0
	for index := range p.size {
		level := p.level(index)
		if err := level.validate(); err != nil {
			return nil, err
		}
		bytes = min(bytes+level.cellCount()*int(unsafe.Sizeof(cell{}))+int(unsafe.Sizeof(Floor{})), maxPreparedBytes)
	}
	for index := 0; index < p.size && bytes < maxPreparedBytes; index++ {
		p.prepared = append(p.prepared, prepare(p.level(index)))
	}
	return newGame(p)
}
