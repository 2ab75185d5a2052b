package doom

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
)

const sampleConfig = `# A harder corridor
DoomScenarioPath = ..\scenarios\Deadly_Corridor.WAD
doom_map = map01
mode = PLAYER
screen_resolution = RES_320X240
render_hud = true
window_visible = false

LIVING_REWARD=-0.5   # hurry
deathpenalty = 50
episode_timeout = 100
episode_timeout = 1e3
episode_start_time = 0
doom_skill = 2
available_buttons =
	# the order numbers the actions
	{
		turn_left TURN_RIGHT  # both
		ATTACK
	}
available_buttons += { MOVE_FORWARD ATTACK }
available_game_variables = { HEALTH AMMO2 }
`

func TestConfigSyntax(t *testing.T) {
	for _, text := range []string{sampleConfig, "\ufeff" + strings.ReplaceAll(sampleConfig, "\n", " \r\n")} {
		config, err := ParseConfig(text)
		if err != nil {
			t.Fatal(err)
		}
		got, expected := Defaults(*config.Scenario, Current), Defaults(DeadlyCorridor, Current)
		config.Apply(&got)
		expected.Rewards.Living, expected.Rewards.DeathPenalty, expected.Timeout, expected.Skill = -0.5, 50, 1000, 2
		expected.Buttons = ButtonList{TurnLeft, TurnRight, Attack, MoveForward}
		if !reflect.DeepEqual(got, expected) || config.Ignored != nil {
			t.Errorf("got %+v, ignoring %q", got, config.Ignored)
		}
	}
}

func TestConfigNamesWhatItCannotHonour(t *testing.T) {
	for line, name := range map[string]string{
		"game_args += +sv_cheats 1": "game_args", "doom_map = map02": "doom_map", "mode = SPECTATOR": "mode",
		"available_game_variables = { HEALTH POSITION_X }": "POSITION_X", "episode_timeuot = 5": "episode_timeuot",
		"doom_skill 3": `"doom_skill 3" is not of the form`, "= 3": "not of the form",
		"game_args = +sv_noautoaim 1 -fast": "game_args", "game_args = +sv_noautoaim 10": "game_args",
		"doom_scenario_path = predict_position.wad": "+sv_noautoaim 1",
	} {
		config, err := ParseConfig("seed = 1\n" + line)
		if err != nil || len(config.Ignored) != 1 || !strings.HasPrefix(config.Ignored[0], "line 2: ") ||
			!strings.Contains(config.Ignored[0], name) {
			t.Errorf("%s: got %+v (%v)", line, config, err)
		}
	}
}

func TestConfigSeedAndRewards(t *testing.T) {
	for scenario, kill := range map[string]float64{"basic": 116, "deadly_corridor": 10, "predict_position": 11} {
		config, err := ParseConfig("kill_reward = 3\nkillReward = 10\ndeath_penalty = 9\ndeath_reward = -5\nseed = 7\n" +
			"game_args += +sv_noautoaim 1\ndoom_scenario_path = " + scenario + ".wad")
		if err != nil {
			t.Fatal(err)
		}
		s := Defaults(*config.Scenario, Current)
		config.Apply(&s)
		if s.Rewards.Kill != kill || s.Rewards.DeathPenalty != 5 || *config.Seed != 7 || config.Ignored != nil {
			t.Errorf("%s: got %+v and seed %d, ignoring %q", scenario, s.Rewards, *config.Seed, config.Ignored)
		}
	}
}

func TestViZDoomDefaultsKeepWhatTheScriptPays(t *testing.T) {
	s := ViZDoomDefaults(Basic, Current)
	if s.Rewards != (Rewards{Kill: 106, Shot: -5}) || s.Skill != 3 || s.StartTime != 1 || s.Timeout != 0 || s.Buttons != nil {
		t.Errorf("got %+v", s)
	}
}

func TestConfigErrors(t *testing.T) {
	for text, cause := range map[string]string{
		"# nothing":                                     "no setting",
		"only a stray line":                             "no setting",
		"seed = -1":                                     "not a whole number",
		"kill_reward = 1e5":                             "the kill reward is 100000",
		"doom_skill = 6":                                "line 1: doom_skill: the skill is 6",
		"doom_skill += 1":                               "takes one value",
		"living_reward = 0,5":                           "not a number",
		"living_reward = nan":                           "not a number",
		"living_reward =":                               "not a number",
		"episode_timeout = -1":                          "not a whole number",
		"episode_timeout = 1000001":                     "not a whole number from 0 to 1000000",
		"doom_scenario_path = deathmatch.wad":           "choose from basic",
		"available_buttons = { ATTACK JUMP }":           `unknown button "JUMP"`,
		"available_buttons = { ATTACK":                  "no closing brace",
		"available_buttons = {\nATTACK\nmode = { x }":   "line 1: the list",
		"available_buttons = { ATTACK } MOVE_LEFT":      "follows the closing brace",
		strings.Repeat("#", MaxConfigSize) + "\nmode=x": "larger than the limit",
	} {
		if _, err := ParseConfig(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add(sampleConfig)
	f.Add("a =\n\n{")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := ParseConfig(text)
		if err != nil {
			return
		}
		settings := Defaults(DeadlyCorridor, Current)
		config.Apply(&settings)
		if d, err := config.Display(); err == nil {
			settings.Width, settings.Height, settings.Variables = d.Width, d.Height, d.Variables
		}
		if err := settings.Validate(); err != nil && len(settings.Buttons) > 0 {
			t.Errorf("an accepted file gave bad settings: %v", err)
		}
	})
}

func FuzzParseButtons(f *testing.F) {
	f.Add("move_left + ATTACK")
	f.Fuzz(func(t *testing.T, text string) {
		if held, err := ParseButtons(text); err == nil {
			again, _ := ParseButtons(held.String())
			want(t, "buttons", again, held)
		}
		if list, err := ParseButtonList(text); err == nil {
			again, _ := ParseButtonList(list.String())
			want(t, "list", again.String(), list.String())
		}
	})
}

// Checkpoints and cluster jobs hold settings in this form.
func TestSettingsAsJSON(t *testing.T) {
	const sample = `{"scenario":"predict_position","preset":"classic","buttons":["MOVE_LEFT","MOVE_RIGHT","ATTACK"],` +
		`"skill":1,"start_time":16,"timeout":300,"frame_skip":1,"rewards":{"living":-0.0001,"death_penalty":0,"kill":1,` +
		`"shot":0,"miss":0,"vest":0,"medkit":0,"progress":0},"observe":"objects","field_of_view":90,"rays":32,` +
		`"width":160,"height":120}`
	var read Settings
	if err := json.Unmarshal([]byte(sample), &read); err != nil || !reflect.DeepEqual(read, Defaults(PredictPosition, Classic)) {
		t.Errorf("read %+v (%v)", read, err)
	}
	written, _ := json.Marshal(read)
	want(t, "JSON", string(written), sample)
}

func TestBadSettingsAreNamed(t *testing.T) {
	for cause, spoil := range map[string]func(*Settings){
		"named values":       func(s *Settings) { s.Scenario = 8 },
		"no button":          func(s *Settings) { s.Buttons = nil },
		"single buttons":     func(s *Settings) { s.Buttons = ButtonList{Attack, Attack} },
		"frame skip is 0":    func(s *Settings) { s.FrameSkip = 0 },
		"frame width":        func(s *Settings) { s.Width = MaxFrameSide + 1 },
		"field of view":      func(s *Settings) { s.Sense, s.FieldOfView = SenseFrame, 180 },
		"kill reward is NaN": func(s *Settings) { s.Rewards.Kill = math.NaN() },
		"millionth":          func(s *Settings) { s.Rewards.Living = 1e-9 },
		"no progress reward": func(s *Settings) { s.Rewards.Progress = 1 },
	} {
		settings := Defaults(Basic, Current)
		spoil(&settings)
		if _, err := New(settings); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
