package doom

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"
)

func displayOf(text string) (*Display, error) {
	config, err := ParseConfig("doom_scenario_path = basic.wad\n" + text)
	if err != nil {
		return nil, err
	}
	return config.Display()
}

func TestDisplayHasViZDoomsDefaultsAndTheFilesKeys(t *testing.T) {
	for text, shown := range map[string]string{
		"": "320x240 gray=false depth=false labels=false bar=false weapon=true [] 0",
		"ScreenResolution = res_256x144\nscreen_format = gray8\ndepth_buffer_enabled = 1\nlabels_buffer_enabled = TRUE\n" +
			"render_hud = true\nrender_weapon = false": "256x144 gray=true depth=true labels=true bar=true weapon=false [] 0",
		"render_hud = true\nrender_minimal_hud = true\navailable_game_variables = { ARMOR }\n" +
			"available_game_variables = { ammo2 HEALTH }\navailable_game_variables += { AMMO2 ANGLE }\n" +
			"automap_buffer_enabled = true\nautomap_buffer_enabled = false": "320x240 gray=false depth=false labels=false " +
			"bar=false weapon=true [AMMO2 HEALTH ANGLE] 0",
		"screen_format = GRAY8\nscreen_format = CRCGCB\nstray\nscreen_size = 3\nrender_decals = false": "320x240 gray=false " +
			"depth=false labels=false bar=false weapon=true [] 3",
	} {
		d, err := displayOf(text)
		if err != nil {
			t.Fatal(err)
		}
		want(t, text, fmt.Sprintf("%dx%d gray=%v depth=%v labels=%v bar=%v weapon=%v %v %d",
			d.Width, d.Height, d.Gray, d.Depth, d.Labels, d.StatusBar, d.Weapon, d.Variables, len(d.Notes)), shown)
	}
}

func TestDisplayRefusesWhatCannotBeHonoured(t *testing.T) {
	for text, cause := range map[string]string{
		"screen_resolution = RES_84X84":             "line 2: screen_resolution: \"RES_84X84\" is not one of ViZDoom's",
		"screen_format = CMYK":                      "unknown screen format",
		"screen_format += GRAY8":                    "one value",
		"render_hud = yes":                          "neither true nor false",
		"automap_buffer_enabled = true":             "no automap",
		"available_game_variables = { USER1 }":      `"USER1" is not a game variable that Playout has`,
		"hit_reward = 3":                            "the only such keys",
		"doom_map = map02":                          "only map01",
		"mode = SPECTATOR":                          "only mode",
		"game_args += -fast":                        "the only argument",
		"doom_scenario_path = predict_position.wad": "sv_noautoaim",
	} {
		if _, err := displayOf(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", text, err, cause)
		}
	}
}

func TestOmittingPlanesLeavesTheOthers(t *testing.T) {
	var whole, part Frame
	overlays := func(s *Settings) { s.Camera, s.StatusBar, s.Weapon = ViZDoomCamera, true, true }
	for _, size := range [][2]int{{64, 48}, {1, 1}, {320, 9}, {3, 70}} {
		wander(t, DefendTheLine, overlays, 16, func(e *Env) {
			e.Render(&whole, size[0], size[1])
			part.Omit = (part.Omit + 1) % 8
			e.Render(&part, size[0], size[1])
			for i, pair := range [][2][]byte{{part.RGB, whole.RGB}, {part.Depth, whole.Depth}, {part.Labels, whole.Labels}} {
				if part.Omit&(1<<i) != 0 {
					pair[1] = nil
				}
				want(t, fmt.Sprint("plane ", i, " without ", part.Omit), bytes.Equal(pair[0], pair[1]), true)
			}
		})
	}
}

func TestTheWeaponAndTheStatusBarCoverTheView(t *testing.T) {
	e := newEnv(t, Basic, func(s *Settings) { s.Camera, s.StatusBar, s.Weapon = ViZDoomCamera, true, true })
	var f Frame
	top := func() int {
		e.Render(&f, 320, 240)
		return bytes.IndexByte(f.Labels, byte(Player)) / 320
	}
	e.Step(Attack)
	want(t, "the top of the pistol", top(), 147)
	want(t, "depths below row 207", bytes.Count(f.Depth[207*320:], []byte{0}) > 32*320 && f.Depth[207*320] > 0, true)
	for range 4 {
		e.Step(0)
	}
	want(t, "the top of its flash", top(), 102)
}

func TestHitsAreCountedAndSaved(t *testing.T) {
	counting := func(s *Settings) { s.Variables, _ = ParseVariables("HITCOUNT DAMAGECOUNT HITS_TAKEN DAMAGE_TAKEN") }
	e, restored := newEnv(t, DefendTheLine, counting), newEnv(t, DefendTheLine, counting)
	playOut(e, Attack)
	want(t, "damage taken", e.hits.damageTaken, fullHealth-e.player.health)
	want(t, "a bullet does 5 to 15", e.hits.dealt > 0 && e.hits.damageDealt >= 5*e.hits.dealt && e.hits.damageDealt <= 15*e.hits.dealt, true)
	text, err := os.ReadFile("testdata/state-2.hex")
	if err != nil {
		t.Fatal(err)
	}
	state, _ := hex.DecodeString(strings.Join(strings.Fields(string(text)), ""))
	want(t, "the error", restored.UnmarshalBinary(state), nil)
	want(t, "hits", restored.hits, e.hits)
	want(t, "the state", string(saved(t, e)), string(state))
	if err := restored.UnmarshalBinary(saved(t, newEnv(t, DefendTheLine))); err == nil || !strings.Contains(err.Error(), "without the counts") {
		t.Errorf("a state without hits gave %v", err)
	}
}
