package battleship

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/playout/playout/sim"
)

// A flatView knows where each part of an observation lies in its record.
type flatView struct {
	settings *Settings
	blank    []byte // the record with the settings filled in, and zeros elsewhere

	shotsLeft, phase, board int
	ownCount, ownFleet      int
	shots, incoming         shotList
	pendingCount, pending   int
}

// A shotList holds the offsets of a list of shots.
type shotList struct{ count, x, y, result, ship int }

const maxBonus = 3 // shots for one lost ship

// maxShots is the most shots that a seat can fire, wasted ones included.
func (s *Settings) maxShots() int {
	if !s.Duel {
		return s.Cells()
	}
	shots := s.Cells() * max(s.ShotsPerTurn, bit(s.Salvo)*len(s.Fleet))
	for _, ship := range s.Fleet {
		shots += maxBonus + bit(s.Again)*ship.Size
	}
	return shots
}

func (s *Settings) view(bool) *sim.View[Observation, Action] {
	v, flat := &sim.View[Observation, Action]{Discrete: s.discrete()}, &flatView{settings: s}
	flat.declare(&v.Observation)
	if v.Encode = flat.encode; !s.Salvo {
		v.Update = flat.update
	}
	v.Decode = s.declareAction(&v.Action)
	return v
}

func (v *flatView) declare(l *sim.Layout) {
	s, ships := v.settings, len(v.settings.Fleet)
	names, sizes := make([]string, ships), make([]int, ships)
	for i, ship := range s.Fleet {
		names[i], sizes[i] = ship.Name, ship.Size
	}
	setting := func(field sim.Field, values ...int) {
		field = l.Add(field)
		v.blank = append(v.blank, make([]byte, l.Size-len(v.blank))...)
		for i, value := range values {
			field.Set(v.blank, i, float64(value))
		}
	}
	v.shotsLeft = l.Add(sim.Field{
		Name: "shots_left", Type: sim.Int32, Max: float64(s.maxShots()),
		Doc: "in this volley or turn, or else in the whole of a solo game, this one included",
	}).Offset
	v.phase = l.Add(sim.Field{
		Name: "phase", Type: sim.Uint8, Values: []string{"shoot", "place"}, Doc: "a duel starts with placing a fleet",
	}).Offset
	setting(sim.Field{Name: "mode", Type: sim.Uint8, Values: []string{"solo", "duel"}, Doc: "the mode"}, bit(s.Duel))
	setting(sim.Field{Name: "width", Type: sim.Uint8, Max: MaxSide, Doc: "the columns of the board"}, s.Width)
	setting(sim.Field{Name: "height", Type: sim.Uint8, Max: MaxSide, Doc: "its rows"}, s.Height)
	setting(sim.Field{Name: "touching", Type: sim.Bool, Doc: "ships may touch"}, bit(!s.NoTouch))
	setting(sim.Field{
		Name: "announce", Type: sim.Uint8, Values: slices.Clone(announceWords), Doc: "what is told of a ship that sinks",
	}, slices.Index(announceWords, s.Announces()))
	setting(sim.Field{Name: "name_hits", Type: sim.Bool, Doc: "a hit names its ship"}, bit(s.NameHits))
	setting(sim.Field{Name: "again", Type: sim.Bool, Doc: "a hit earns another shot"}, bit(s.Again))
	setting(sim.Field{Name: "salvo", Type: sim.Bool, Doc: "shots are answered when their volley is whole"}, bit(s.Salvo))
	setting(sim.Field{Name: "spysubs", Type: sim.Bool, Doc: "a lost ship may earn bonus shots"}, bit(s.Duel && !s.NoSpysubs))
	setting(sim.Field{
		Name: "fleet", Type: sim.Uint8, Shape: []int{ships}, Rows: names, Max: MaxSide, Doc: "the size of each ship",
	}, sizes...)
	v.board = l.Add(sim.Field{
		Name: "board", Type: sim.Uint8, Shape: []int{s.Height, s.Width}, Values: []string{"unknown", "miss", "hit", "sunk", "pending"},
		Doc: "the answer to your shot at each cell, as board[y][x]; sunk marks only the shot that sank a ship",
	}).Offset

	ownShips, maxIncoming := 1, 1
	if s.Duel {
		ownShips, maxIncoming = ships, s.maxShots()
	}
	v.ownCount = l.Add(sim.Field{
		Name: "own_count", Type: sim.Uint8, Max: float64(ownShips), Doc: "how many ships you have placed",
	}).Offset
	v.ownFleet = l.Add(sim.Field{
		Name: "own_fleet", Type: sim.Uint8, Shape: []int{ownShips, 4}, Count: "own_count", Max: MaxSide - 1,
		Doc: "the ends of your ships in a duel, as x1, y1, x2, y2",
	}).Offset
	maxPending := 1
	if s.Salvo {
		maxPending = max(s.ShotsPerTurn, (1+maxBonus)*ships)
	}
	v.pendingCount = l.Add(sim.Field{
		Name: "pending_count", Type: sim.Int16, Max: float64(maxPending), Doc: "how many shots of this volley you have aimed",
	}).Offset
	v.pending = l.Add(sim.Field{
		Name: "pending", Type: sim.Int16, Shape: []int{maxPending, 2}, Count: "pending_count", Min: -1, Max: lastRowRef - 1,
		Doc: "those shots, as x, y; -1 for no cell",
	}).Offset
	v.shots = declareShots(l, "shot", "your shots", s.maxShots(), names)
	v.incoming = declareShots(l, "incoming", "the other seat's shots", maxIncoming, names)
	v.blank = append(v.blank, make([]byte, l.Size-len(v.blank))...)
}

func declareShots(l *sim.Layout, prefix, whose string, most int, ships []string) (list shotList) {
	count := prefix + "_count"
	list.count = l.Add(sim.Field{Name: count, Type: sim.Int32, Max: float64(most), Doc: "the number of " + whose}).Offset
	add := func(field sim.Field) int {
		field.Name, field.Shape, field.Count = prefix+field.Name, []int{most}, count
		field.Doc = "for each of " + whose + ", in order, " + field.Doc
		return l.Add(field).Offset
	}
	list.x = add(sim.Field{Name: "_x", Type: sim.Int16, Min: -1, Max: MaxSide - 1, Doc: "its column, or -1 for no cell"})
	list.y = add(sim.Field{Name: "_y", Type: sim.Int16, Min: -1, Max: lastRowRef - 1, Doc: "its row, or -1 for no cell"})
	list.result = add(sim.Field{Name: "_result", Type: sim.Uint8, Values: slices.Clone(resultNames[:]), Doc: "its answer"})
	list.ship = add(sim.Field{
		Name: "_ship", Type: sim.Uint8, Values: ships, Doc: "the ship that its answer names, or the first of the size that it tells, or 0",
	})
	return list
}

var boardMarks = [4]uint8{Miss: 1, Hit: 2, Sunk: 3, Wasted: 0}

func (v *flatView) encode(obs *Observation, record []byte) {
	copy(record[:len(v.blank)], v.blank)
	if v.extend(obs, record); len(obs.Pending) > 0 {
		v.encodePending(obs.Pending, record)
	}
}

// update is for games without volleys, whose pending shots would have to be taken out again.
func (v *flatView) update(obs *Observation, record, mask []byte) {
	if len(mask) > 0 && !obs.Placing {
		if record[v.phase] != 0 {
			for i := range mask {
				mask[i] = 1
			}
		}
		v.settings.maskShots(obs.Shots[v.shots.length(record):], mask)
	}
	v.extend(obs, record)
}

// extend adds the shots that a record lacks.
func (v *flatView) extend(obs *Observation, record []byte) {
	binary.LittleEndian.PutUint32(record[v.shotsLeft:], uint32(obs.ShotsLeft))
	record[v.phase], record[v.ownCount] = uint8(bit(obs.Placing)), uint8(len(obs.OwnFleet))
	for i, p := range obs.OwnFleet {
		ends := record[v.ownFleet+4*i:][:4]
		ends[0], ends[1] = uint8(p.Start.Col()), uint8(p.Start.Row())
		ends[2], ends[3] = uint8(p.End().Col()), uint8(p.End().Row())
	}
	// A learner repeats shots at random, so a branch on those would be mispredicted.
	board, width, height := record[v.board:], v.settings.Width, v.settings.Height
	for i := v.shots.length(record); i < len(obs.Shots); i++ {
		if shot := &obs.Shots[i]; shot.Cell.Col() < width && shot.Cell.Row() < height {
			board[shot.Cell.Row()*width+shot.Cell.Col()] |= boardMarks[shot.Result%4]
		}
	}
	v.shots.extend(obs.Shots, record)
	v.incoming.extend(obs.Incoming, record)
}

func (v *flatView) encodePending(pending []Cell, record []byte) {
	const pendingMark = 4 // among the values of board
	binary.LittleEndian.PutUint16(record[v.pendingCount:], uint16(len(pending)))
	for i, cell := range pending {
		x, y := cell.Col(), cell.Row()
		if !cell.named() {
			x, y = -1, -1
		} else if at := v.board + v.settings.Index(cell); v.settings.Contains(cell) && record[at] == 0 {
			record[at] = pendingMark
		}
		binary.LittleEndian.PutUint16(record[v.pending+4*i:], uint16(x))
		binary.LittleEndian.PutUint16(record[v.pending+4*i+2:], uint16(y))
	}
}

func (l *shotList) length(record []byte) int {
	return int(binary.LittleEndian.Uint32(record[l.count:]))
}

func (l *shotList) extend(shots []Shot, record []byte) {
	done := l.length(record)
	binary.LittleEndian.PutUint32(record[l.count:], uint32(len(shots)))
	xs, ys := record[l.x:], record[l.y:]
	results, ships := record[l.result:][:len(shots)], record[l.ship:][:len(shots)]
	// Four shots at a time share the stores, and the test for one that names no cell.
	for ; done+4 <= len(shots); done += 4 {
		const lanes, top = 0x0001000100010001, 0x8000800080008000
		s := (*[4]Shot)(shots[done:])
		cells := uint64(s[0].Cell) | uint64(s[1].Cell)<<16 | uint64(s[2].Cell)<<32 | uint64(s[3].Cell)<<48
		x := cells & ((rowStep - 1) * lanes)
		y := (cells - x) / rowStep
		if ((x+top-MaxSide*lanes)|(y+top-lastRowRef*lanes))&top != 0 {
			break
		}
		binary.LittleEndian.PutUint64(xs[2*done:], x)
		binary.LittleEndian.PutUint64(ys[2*done:], y)
		binary.LittleEndian.PutUint32(results[done:], uint32(s[0].Result)|uint32(s[1].Result)<<8|uint32(s[2].Result)<<16|uint32(s[3].Result)<<24)
		binary.LittleEndian.PutUint32(ships[done:], uint32(s[0].Ship)|uint32(s[1].Ship)<<8|uint32(s[2].Ship)<<16|uint32(s[3].Ship)<<24)
	}
	for i := done; i < len(shots); i++ {
		shot := &shots[i]
		x, y := shot.Cell.Col(), shot.Cell.Row()
		if !shot.Cell.named() {
			x, y = -1, -1
		}
		binary.LittleEndian.PutUint16(xs[2*i:2*i+2], uint16(x))
		binary.LittleEndian.PutUint16(ys[2*i:2*i+2], uint16(y))
		results[i], ships[i] = uint8(shot.Result), shot.Ship
	}
}

func (s *Settings) declareAction(l *sim.Layout) (decode func(record []byte) (Action, error)) {
	ships := len(s.Fleet)
	x := l.Add(sim.Field{Name: "x", Type: sim.Int32, Doc: "the column to shoot, from 0; a shot off the board is wasted"})
	y := l.Add(sim.Field{Name: "y", Type: sim.Int32, Doc: "its row, from 0"})
	guesses := l.Add(sim.Field{
		Name: "guesses", Type: sim.Int32, Shape: []int{2}, Doc: "at the two spysub codes; 0 leaves a guess as it was",
	})
	count := l.Add(sim.Field{
		Name: "fleet_count", Type: sim.Uint8, Max: float64(ships), Doc: "how many ships you place; 0 takes a random fleet",
	})
	ends := l.Add(sim.Field{
		Name: "fleet", Type: sim.Uint8, Shape: []int{ships, 4}, Count: "fleet_count", Max: MaxSide - 1,
		Doc: "when placing, the ends of each ship, as x1, y1, x2, y2",
	})
	return func(record []byte) (Action, error) {
		number := func(offset int) int { return int(int32(binary.LittleEndian.Uint32(record[offset:]))) }
		action := Action{Shot: NoCell, Guesses: [2]int{number(guesses.Offset), number(guesses.Offset + 4)}}
		if col, row := number(x.Offset), number(y.Offset); uint(col) < MaxSide && uint(row) < lastRowRef {
			action.Shot = At(col, row)
		}
		if record[count.Offset] == 0 {
			return action, nil
		}
		if err := l.Check(record); err != nil {
			return action, err
		}
		action.Fleet = make([]Placement, record[count.Offset])
		for i := range action.Fleet {
			at := record[ends.Offset+4*i:]
			p, err := ParsePlacement(At(int(at[0]), int(at[1])).String() + "-" + At(int(at[2]), int(at[3])).String())
			if err != nil {
				return action, fmt.Errorf("row %d of fleet: %w", i, err)
			}
			action.Fleet[i] = p
		}
		return action, nil
	}
}

func (s *Settings) discrete() *sim.Discrete[Observation, Action] {
	everyCell := slices.Repeat([]byte{1}, s.Cells())
	return &sim.Discrete[Observation, Action]{
		Count:  s.Cells(),
		Doc:    "y * width + x shoots that cell; when placing, 0 takes a random fleet",
		Action: func(_ *Observation, number int) Action { return Action{Shot: s.CellAt(number)} },
		Mask: func(obs *Observation, mask []byte) {
			mask = mask[:len(everyCell)]
			if obs.Placing {
				clear(mask)
				mask[0] = 1
				return
			}
			// The game or the volley ends before the last cell is shot, so one is always left.
			copy(mask, everyCell)
			s.maskShots(obs.Shots, mask)
			for _, cell := range obs.Pending {
				if s.Contains(cell) {
					mask[s.Index(cell)] = 0
				}
			}
		},
	}
}

func (s *Settings) maskShots(shots []Shot, mask []byte) {
	width, height := s.Width, s.Height
	for i := range shots { // one that is wasted on the board repeats another
		if cell := shots[i].Cell; cell.Col() < width && cell.Row() < height {
			mask[cell.Row()*width+cell.Col()] = 0
		}
	}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
