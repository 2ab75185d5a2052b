package wumpus

import (
	"encoding/binary"
	"slices"

	"github.com/playout/playout/sim"
)

var modeNames = []string{string(SP), string(PVE), string(PVP), string(AU), string(Impostor), string(Crewmate)}

// maxExits is the most tunnels that a room can have. In a dealt cave, every other room may dig its third to the same one.
func (r *rules) maxExits() int {
	if r.fixedCave == nil {
		return r.Rooms - 1
	}
	most := 0
	for _, exits := range r.fixedCave {
		most = max(most, exits.Count())
	}
	return most
}

func (r *rules) view(bool) *sim.View[Observation, Action] {
	v := &sim.View[Observation, Action]{Discrete: r.discrete()}
	maxArrows, lastRoom := float64(r.Players*r.Arrows+r.RoundCap/arrowEvery), float64(r.Rooms-1)
	maxCorpses, maxExits := max(r.Players-1, 1), r.maxExits()
	// The single numbers come first, so that Encode can write them at constant offsets.
	for _, field := range []sim.Field{
		{Name: "arrows", Type: sim.Int32, Max: maxArrows, Doc: "the arrows that you hold"},
		{Name: "room", Type: sim.Int16, Max: lastRoom, Doc: "the room that you are in"},
		{Name: "legal_count", Type: sim.Int16, Max: float64(maxExits), Doc: "how many rooms are adjacent"},
		{Name: "bats", Type: sim.Bool, Doc: "there are bats in an adjacent room"},
		{Name: "pits", Type: sim.Bool, Doc: "there is a pit in an adjacent room"},
		{Name: "wumpus", Type: sim.Bool, Doc: "the Wumpus is in an adjacent room"},
		{Name: "others", Type: sim.Bool, Doc: "another living player is at most two tunnels away"},
		{Name: "mode", Type: sim.Uint8, Values: slices.Clone(modeNames), Doc: "the mode or, in AU, your role"},
		{Name: "corpse_count", Type: sim.Uint8, Max: float64(maxCorpses), Doc: "how many corpses lie in this room"},
	} {
		v.Observation.Add(field)
	}
	const corpses = 16
	v.Observation.Add(sim.Field{
		Name: "corpse", Type: sim.Int32, Shape: []int{maxCorpses}, Count: "corpse_count", Max: maxArrows,
		Doc: "the arrows on each corpse in this room, in order of seat",
	})
	exits := v.Observation.Add(sim.Field{
		Name: "legal_moves", Type: sim.Int16, Shape: []int{maxExits}, Count: "legal_count", Max: lastRoom,
		Doc: "the adjacent rooms, ascending",
	}).Offset
	size := v.Observation.Size
	mode, impostor := slices.Index(modeNames, string(r.Mode)), slices.Index(modeNames, string(Impostor))
	hasRoles := r.Mode == AU
	v.Encode = func(obs *Observation, record []byte) {
		record = record[:size]
		head := (*[corpses]byte)(record)
		binary.LittleEndian.PutUint32(head[0:], uint32(obs.Arrows))
		binary.LittleEndian.PutUint16(head[4:], uint16(obs.Room))
		binary.LittleEndian.PutUint16(head[6:], uint16(len(obs.LegalMoves)))
		head[8], head[9], head[10], head[11] = bit(obs.Bats), bit(obs.Pits), bit(obs.Wumpus), bit(obs.Others)
		head[12], head[13], head[14], head[15] = uint8(mode), uint8(len(obs.Corpse)), 0, 0
		if hasRoles {
			head[12] = uint8(impostor) + bit(obs.Mode == Crewmate)
		}
		// A short record is cleared without a call, which would cost the registers.
		if lists := record[corpses:]; len(lists) >= 64 && len(lists) <= 128 {
			*(*[64]byte)(lists) = [64]byte{}
			*(*[64]byte)(lists[len(lists)-64:]) = [64]byte{}
		} else {
			clear(lists)
		}
		for i, arrows := range obs.Corpse {
			binary.LittleEndian.PutUint32(record[corpses+4*i:], uint32(arrows))
		}
		putExits(record[exits:], obs.LegalMoves)
	}

	v.Action.Add(sim.Field{Name: "room", Type: sim.Int32, Doc: "the room to walk to or shoot into; -1 waits"})
	v.Action.Add(sim.Field{Name: "shoot", Type: sim.Bool, Doc: "shoot, and do not walk"})
	v.Decode = func(record []byte) (Action, error) {
		if record[4] > 1 {
			return Wait(), v.Action.Check(record)
		}
		return Action{Shoot: record[4] == 1, Room: int(int32(binary.LittleEndian.Uint32(record)))}, nil
	}
	return v
}

// putExits writes into zeros. It masks a short list, since the end of a loop over one cannot be predicted.
func putExits(record []byte, rooms []int) {
	if count := uint(len(rooms)); count <= usualExits && cap(rooms) >= usualExits && len(record) >= 2*usualExits {
		r := rooms[:usualExits]
		first := uint64(uint16(r[0])) | uint64(uint16(r[1]))<<16 | uint64(uint16(r[2]))<<32 | uint64(r[3])<<48
		binary.LittleEndian.PutUint64(record, first&(1<<(16*count)-1))
		binary.LittleEndian.PutUint16(record[8:], uint16(r[4])&-uint16((count+3)>>3))
		return
	}
	for i, room := range rooms {
		binary.LittleEndian.PutUint16(record[2*i:], uint16(room))
	}
}

// discrete numbers tunnels and not rooms, since a room's number means nothing from one cave to the next.
func (r *rules) discrete() *sim.Discrete[Observation, Action] {
	count := 1 + 2*r.maxExits()
	return &sim.Discrete[Observation, Action]{
		Count: count,
		Doc:   "0 waits, 1 + 2i walks to legal_moves[i], and 2 + 2i shoots into it",
		Action: func(obs *Observation, number int) Action {
			if number < 1 || number > 2*len(obs.LegalMoves) {
				return Wait()
			}
			return Action{Shoot: number%2 == 0, Room: obs.LegalMoves[(number-1)/2]}
		},
		Mask: func(obs *Observation, mask []byte) {
			clear(mask[:count])
			mask[0] = 1
			for i := range obs.LegalMoves {
				mask[1+2*i], mask[2+2*i] = 1, bit(obs.Arrows > 0)
			}
		},
	}
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
