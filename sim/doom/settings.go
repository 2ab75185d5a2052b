package doom

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// A Scenario is one of the eight maps with its script. In JSON it is a name, such as "my_way_home".
type Scenario uint8

// The scenarios.
const (
	Basic Scenario = iota
	DeadlyCorridor
	DefendTheCenter
	DefendTheLine
	HealthGathering
	MyWayHome
	PredictPosition
	TakeCover

	scenarioCount = iota
)

var scenarioNames = []string{
	"basic", "deadly_corridor", "defend_the_center", "defend_the_line", "health_gathering", "my_way_home",
	"predict_position", "take_cover",
}

// Scenarios returns all eight.
func Scenarios() []Scenario {
	all := make([]Scenario, scenarioCount)
	for i := range all {
		all[i] = Scenario(i)
	}
	return all
}

func (s Scenario) String() string { return nameOf(s, scenarioNames) }

// MarshalText writes the name.
func (s Scenario) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name in any letter case.
func (s *Scenario) UnmarshalText(text []byte) error {
	return choose(s, "scenario", text, scenarioNames)
}

// A Preset is a generation of the scenarios. Besides giving defaults, Classic changes three rules: defend_the_line
// gives no more bullets, progress in deadly_corridor is measured by distance to the vest, and predict_position ends
// when the rocket strikes.
type Preset uint8

// The presets.
const (
	Current Preset = iota // ViZDoom 1.2.5
	Classic               // the older description of the scenarios, on today's maps and monsters
)

var presetNames = []string{"current", "classic"}

func (p Preset) String() string { return nameOf(p, presetNames) }

// MarshalText writes the name.
func (p Preset) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a name in any letter case.
func (p *Preset) UnmarshalText(text []byte) error { return choose(p, "preset", text, presetNames) }

// A Sense is what an observation holds besides the game variables.
type Sense uint8

// The senses.
const (
	SenseObjects Sense = iota // the things in view
	SenseRays                 // a fan of rays
	SenseFrame                // a first-person frame
)

var senseNames = []string{"objects", "rays", "frame"}

func (s Sense) String() string { return nameOf(s, senseNames) }

// MarshalText writes the name.
func (s Sense) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name in any letter case.
func (s *Sense) UnmarshalText(text []byte) error { return choose(s, "observation", text, senseNames) }

// The limits of the settings.
const (
	TicCap       = 21_000    // ends an episode that has no timeout, after ten minutes of game time
	MaxTimeout   = 1_000_000 // also the limit of the start time and the frame skip
	MaxReward    = 10_000    // in size, for each of the rewards
	MaxRays      = 1024
	MaxFrameSide = 4096

	widestFrameView = 150
	// rewardUnit is how many score units make one point, so rewards are kept to a millionth.
	rewardUnit = 1_000_000
)

// Rewards says what each event pays.
type Rewards struct {
	Living       float64 `json:"living"`        // each tic
	DeathPenalty float64 `json:"death_penalty"` // taken away on death
	Kill         float64 `json:"kill"`          // a monster's death, whoever caused it
	Shot         float64 `json:"shot"`          // each bullet or rocket that the player fires
	Miss         float64 `json:"miss"`          // each of those that touches no monster
	Vest         float64 `json:"vest"`
	Medkit       float64 `json:"medkit"`
	Progress     float64 `json:"progress"` // each map unit gained toward the vest, in deadly_corridor
}

// Settings fix a game. Start from Defaults.
type Settings struct {
	Scenario  Scenario   `json:"scenario"`
	Preset    Preset     `json:"preset"`
	Buttons   ButtonList `json:"buttons"`    // those that work; others are ignored
	Skill     int        `json:"skill"`      // 1 to 5
	StartTime int        `json:"start_time"` // tics that pass before the first action; at least 1
	Timeout   int        `json:"timeout"`    // in tics played; 0 for none, which leaves TicCap
	FrameSkip int        `json:"frame_skip"` // tics for which an action is held
	Rewards   Rewards    `json:"rewards"`

	Sense       Sense   `json:"observe"`
	FieldOfView float64 `json:"field_of_view"` // in degrees
	Rays        int     `json:"rays"`
	Width       int     `json:"width"` // of frames, in pixels
	Height      int     `json:"height"`

	Camera    Camera     `json:"camera,omitzero"`
	StatusBar bool       `json:"status_bar,omitzero"` // covers the foot of frames, and raises the horizon
	Weapon    bool       `json:"weapon,omitzero"`     // is shown in frames
	Variables []Variable `json:"variables,omitempty"` // for learners, in place of health, ammunition and kills
}

// Defaults returns the settings that a scenario has under a preset.
func Defaults(scenario Scenario, preset Preset) Settings {
	s := Settings{Scenario: scenario, Preset: preset, FrameSkip: 1, FieldOfView: 90, Rays: 32, Width: 160, Height: 120}
	set := func(skill, start, timeout int, rewards Rewards, buttons ...Buttons) {
		s.Skill, s.StartTime, s.Timeout, s.Rewards, s.Buttons = skill, start, timeout, rewards, buttons
	}
	switch scenario {
	case Basic:
		set(5, 14, 300, Rewards{Living: -1, Kill: 106, Shot: -5}, MoveLeft, MoveRight, Attack)
	case DeadlyCorridor:
		set(5, 1, 2100, Rewards{DeathPenalty: 100, Progress: 1, Vest: 1000},
			MoveLeft, MoveRight, Attack, MoveForward, MoveBackward, TurnLeft, TurnRight)
	case DefendTheCenter:
		set(3, 10, 2100, Rewards{DeathPenalty: 1, Kill: 1}, TurnLeft, TurnRight, Attack)
	case DefendTheLine:
		set(3, 10, 0, Rewards{DeathPenalty: 1, Kill: 1}, TurnLeft, TurnRight, Attack)
	case HealthGathering:
		set(3, 1, 2100, Rewards{Living: 1, DeathPenalty: 100}, TurnLeft, TurnRight, MoveForward)
	case MyWayHome:
		set(5, 10, 2100, Rewards{Living: -0.0001, Vest: 1}, TurnLeft, TurnRight, MoveForward, MoveLeft, MoveRight)
	case PredictPosition:
		set(1, 16, 300, Rewards{Living: -0.001, Kill: 1}, TurnLeft, TurnRight, Attack)
	case TakeCover:
		set(4, 1, 0, Rewards{Living: 1}, MoveLeft, MoveRight)
	}
	if preset == Classic {
		s.makeClassic()
	}
	return s
}

func (s *Settings) makeClassic() {
	switch s.Scenario {
	case Basic:
		s.Rewards = Rewards{Living: -1, Kill: 101, Miss: -5}
	case DeadlyCorridor:
		s.Buttons = ButtonList{TurnLeft, TurnRight, MoveLeft, MoveRight, Attack}
		s.Timeout, s.Rewards.Vest = 4200, 0
	case DefendTheCenter:
		s.Timeout = 0
	case MyWayHome:
		s.Buttons = ButtonList{TurnLeft, TurnRight, MoveForward}
	case PredictPosition:
		s.Buttons, s.Rewards.Living = ButtonList{MoveLeft, MoveRight, Attack}, -0.0001
	case DefendTheLine, HealthGathering, TakeCover:
	}
}

// Validate names the first setting that is out of range.
func (s *Settings) Validate() error {
	if s.Scenario >= scenarioCount || s.Preset > Classic || s.Sense > SenseFrame {
		return errors.New("the scenario, the preset or the observation is not one of the named values")
	}
	if s.Camera > ViZDoomCamera || slices.ContainsFunc(s.Variables, Variable.invalid) {
		return errors.New("the camera or a game variable is not one of the named values")
	}
	if len(s.Buttons) == 0 {
		return errors.New("no button is available: name at least one")
	}
	notOne := func(b Buttons) bool { return b > allButtons || bits.OnesCount8(uint8(b)) != 1 }
	if slices.ContainsFunc(s.Buttons, notOne) || bits.OnesCount8(uint8(s.Buttons.set())) != len(s.Buttons) {
		return fmt.Errorf("the buttons %s are not a list of different single buttons", s.Buttons)
	}
	for _, count := range []struct {
		name             string
		value, low, high int
	}{
		{"skill", s.Skill, 1, 5},
		{"start time", s.StartTime, 1, MaxTimeout},
		{"timeout", s.Timeout, 0, MaxTimeout},
		{"frame skip", s.FrameSkip, 1, MaxTimeout},
		{"number of rays", s.Rays, 1, MaxRays},
		{"frame width", s.Width, 1, MaxFrameSide},
		{"frame height", s.Height, 1, MaxFrameSide},
	} {
		if count.value < count.low || count.value > count.high {
			return fmt.Errorf("the %s is %d: it must be from %d to %d", count.name, count.value, count.low, count.high)
		}
	}
	if !(s.FieldOfView >= 1 && s.FieldOfView <= 360) || s.Sense == SenseFrame && s.FieldOfView > widestFrameView {
		return fmt.Errorf("the field of view is %v degrees: it must be from 1 to 360, and at most %d for frames",
			s.FieldOfView, widestFrameView)
	}
	if s.Rewards.Progress != 0 && s.Scenario != DeadlyCorridor {
		return fmt.Errorf("%s has no progress reward: only %s has", s.Scenario, DeadlyCorridor)
	}
	return s.Rewards.validate()
}

func (r *Rewards) validate() error {
	for _, reward := range []struct {
		name  string
		value float64
	}{
		{"living reward", r.Living}, {"death penalty", r.DeathPenalty}, {"kill reward", r.Kill},
		{"shot reward", r.Shot}, {"miss reward", r.Miss}, {"vest reward", r.Vest}, {"medkit reward", r.Medkit},
		{"progress reward", r.Progress},
	} {
		if !(math.Abs(reward.value) <= MaxReward) {
			return fmt.Errorf("the %s is %v: it must be from %d to %d", reward.name, reward.value, -MaxReward, MaxReward)
		}
		if reward.value != 0 && toScore(reward.value) == 0 {
			return fmt.Errorf("the %s is %v: rewards are kept to a millionth, so scale them up", reward.name, reward.value)
		}
	}
	return nil
}

func toScore(points float64) int64 { return int64(math.Round(float64(points * rewardUnit))) }

func toPoints(score int64) float64 { return float64(score) / rewardUnit }

// rules is the form of the settings that the engine reads. Environments of one game share it.
type rules struct {
	settings   Settings
	script     *script
	level      *level
	traits     *[kindCount]traits
	fan        *fan
	viewEdge   point // the unit vector along the left edge of the field of view
	available  Buttons
	nightmare  bool
	countsHits bool  // a variable asks for world.hits
	lastTic    int32 // counted from the loading of the map

	living, death, kill, shot, miss, vest, medkit int64 // rewards in score units
}

func compile(s Settings) (*rules, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	s.Buttons, s.Variables = slices.Clone(s.Buttons), slices.Clone(s.Variables)
	pay := s.Rewards
	r := &rules{
		settings: s, script: scriptOf(s.Scenario), level: levels[s.Scenario](), traits: &normalTraits,
		available: s.Buttons.set(), nightmare: s.Skill == 5, lastTic: int32(s.StartTime + s.Timeout),
		living: toScore(pay.Living), death: -toScore(pay.DeathPenalty), kill: toScore(pay.Kill),
		shot: toScore(pay.Shot), miss: toScore(pay.Miss), vest: toScore(pay.Vest), medkit: toScore(pay.Medkit),
	}
	r.countsHits = slices.ContainsFunc(s.Variables, Variable.countsHits)
	r.viewEdge = unitPoint(s.FieldOfView / 2)
	if r.nightmare {
		r.traits = &nightmareTraits
	}
	if s.Timeout == 0 {
		r.lastTic += TicCap
	}
	if s.Sense == SenseRays {
		r.fan = newFan(s.Rays, s.FieldOfView)
	}
	return r, nil
}
