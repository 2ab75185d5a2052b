package doom

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/playout/playout/rng"
)

// A saved state is saveMagic, then signed varints, then a CRC-32 of all that. The varints are the format, RulesVersion,
// a hash of the settings that shape play, and the fields of the world in the order of codec.world. Format 2
// adds the hits, and is written only where they are counted.
const (
	saveMagic  = "PLDM"
	hitsFormat = 2
	maxSaved   = 1024 // monsters, missiles or items
)

var errDamagedState = errors.New("the saved state is damaged")

// MarshalBinary saves the state exactly, with the chance that is still to come.
func (e *Env) MarshalBinary() ([]byte, error) {
	c := codec{data: []byte(saveMagic)}
	for _, word := range []int64{e.rules.saveFormat(), RulesVersion, e.rules.fingerprint()} {
		c.word(&word)
	}
	c.world(&e.world, e.rules.saveFormat())
	return binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data)), nil
}

// UnmarshalBinary restores a saved state into an environment with the same settings; its frame skip and observation may
// differ. After an error the environment is as it was.
func (e *Env) UnmarshalBinary(data []byte) error {
	if e.rules == nil {
		return errors.New("a state can be restored only into an environment made by New")
	}
	end := len(data) - crc32.Size
	if end < len(saveMagic) || string(data[:len(saveMagic)]) != saveMagic {
		return errors.New("this is not a saved Doom state")
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return errDamagedState
	}
	c := codec{data: data[len(saveMagic):end], reading: true}
	var format, version, fingerprint int64
	for _, word := range []*int64{&format, &version, &fingerprint} {
		c.word(word)
	}
	if format < 1 || format > hitsFormat || version != RulesVersion {
		return fmt.Errorf("the state was saved in format %d under rules %d, but this build reads formats up to %d under rules %d",
			format, version, hitsFormat, RulesVersion)
	}
	if format < e.rules.saveFormat() {
		return errors.New("the state was saved without the counts of hits and damage that the game variables ask for")
	}
	if fingerprint != e.rules.fingerprint() {
		return errors.New("the state was saved under another scenario, preset, skill, timing, set of buttons or rewards")
	}
	var w world
	if c.world(&w, format); c.failed || len(c.data) > 0 || !e.rules.isValidWorld(&w) {
		return errDamagedState
	}
	e.copyFrom(&w)
	return nil
}

func (r *rules) saveFormat() int64 {
	if r.countsHits {
		return hitsFormat
	}
	return 1
}

func (r *rules) fingerprint() int64 {
	s := &r.settings
	var hash uint64
	for _, value := range []int64{
		int64(s.Scenario), int64(s.Preset), int64(r.available), int64(s.Skill), int64(s.StartTime), int64(s.Timeout),
		r.living, r.death, r.kill, r.shot, r.miss, r.vest, r.medkit, toScore(s.Rewards.Progress),
	} {
		hash = rng.Fold(hash, uint64(value))
	}
	return int64(hash)
}

// isValidWorld reports whether the engine can safely play on from a world.
func (r *rules) isValidWorld(w *world) bool {
	const fastest = 256 * one
	placed := func(at, velocity vec) bool {
		_, onMap := r.level.cell(at)
		return onMap && velocity.within(fastest)
	}
	sound := func(b *body) bool { return placed(b.at, b.velocity) && b.radius == r.traits[b.kind].radius }
	armed := r.script.weaponKind != nil || w.weapon == weapon{phase: weaponReady, due: never}
	ok := w.player.kind == Player && w.player.id == playerID && sound(&w.player) && armed &&
		w.tic >= int32(r.settings.StartTime) && w.tic <= r.lastTic && (w.tic < r.lastTic || w.ending != Running) &&
		w.pendingEnding <= Missed && w.ending <= Truncated && (r.script.run != nil || w.scriptDue == never)
	for i := range w.monsters {
		m := &w.monsters[i]
		ok = ok && m.kind.IsMonster() && sound(&m.body) && m.post < maxPosts && m.id != playerID
	}
	for _, m := range w.missiles {
		ok = ok && (m.kind == Fireball || m.kind == Rocket) && placed(m.at, m.velocity)
	}
	for _, it := range w.items {
		ok = ok && (it.kind == Medkit || it.kind == Vest) && placed(it.at, vec{})
	}
	for _, p := range w.posts {
		ok = ok && (p.kind.IsMonster() || p.kind == Nothing)
	}
	return ok
}

// A codec either writes or reads, so that one list of fields serves both.
type codec struct {
	data            []byte
	reading, failed bool
}

func (c *codec) word(value *int64) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, *value)
		return
	}
	read, size := binary.Varint(c.data)
	*value, c.data, c.failed = read, c.data[max(size, 0):], c.failed || size <= 0
}

func code[T ~int8 | ~uint8 | ~uint16 | ~int32 | ~int64 | ~uint64](c *codec, fields ...*T) {
	for _, field := range fields {
		word := int64(*field)
		if c.word(&word); c.reading {
			*field = T(word)
		}
	}
}

func (c *codec) flags(fields ...*bool) {
	for _, field := range fields {
		var word int64
		if *field {
			word = 1
		}
		if c.word(&word); c.reading {
			*field = word != 0
		}
	}
}

func (c *codec) vecs(fields ...*vec) {
	for _, v := range fields {
		code(c, &v.x, &v.y)
	}
}

func (c *codec) stream(s *rng.Stream) {
	words := s.State()
	if code(c, &words[0], &words[1], &words[2], &words[3]); c.reading {
		restored, ok := rng.Restore(words)
		*s, c.failed = restored, c.failed || !ok
	}
}

func codeList[T any](c *codec, list *[]T, each func(*T)) {
	length := int64(len(*list))
	if c.word(&length); length < 0 || length > maxSaved {
		c.failed = true
		return
	}
	if c.reading {
		*list = make([]T, length)
	}
	for i := range *list {
		each(&(*list)[i])
	}
}

func (c *codec) body(b *body) {
	c.vecs(&b.at, &b.velocity)
	code(c, &b.radius)
	code(c, &b.health, &b.id)
	code(c, &b.facing)
	code(c, &b.kind)
}

func (c *codec) world(w *world, format int64) {
	c.stream(&w.deal)
	c.stream(&w.chance)
	code(c, &w.tic, &w.scriptDue, &w.lastID, &w.kills, &w.turning, &w.weapon.ammo, &w.weapon.due)
	code(c, &w.score, &w.lastReward, &w.progress)
	code(c, &w.pendingEnding, &w.ending)
	code(c, &w.weapon.phase)
	c.flags(&w.unfrozen, &w.weapon.refired)
	c.body(&w.player)
	codeList(c, &w.monsters, func(m *monster) {
		c.body(&m.body)
		c.vecs(&m.goal)
		code(c, &m.due, &m.target)
		code(c, &m.stride)
		code(c, &m.doing)
		code(c, &m.direction)
		code(c, &m.moves)
		code(c, &m.post, &m.reaction, &m.targetLock)
		c.flags(&m.heard, &m.justHit, &m.mustTurn)
	})
	codeList(c, &w.missiles, func(m *missile) {
		c.vecs(&m.at, &m.velocity)
		code(c, &m.id, &m.shooter)
		code(c, &m.kind)
	})
	codeList(c, &w.items, func(it *item) {
		c.vecs(&it.at)
		code(c, &it.id)
		code(c, &it.kind)
	})
	for i := range w.posts {
		p := &w.posts[i]
		c.vecs(&p.at)
		code(c, &p.due, &p.deaths)
		code(c, &p.facing)
		code(c, &p.kind)
	}
	if format == hitsFormat {
		code(c, &w.hits.dealt, &w.hits.damageDealt, &w.hits.taken, &w.hits.damageTaken)
	}
}
