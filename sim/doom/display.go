package doom

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A Display is what a .cfg file asks ViZDoom to show to a learner, with ViZDoom's defaults for what it leaves out.
type Display struct {
	Width     int        `json:"width"`
	Height    int        `json:"height"`
	Gray      bool       `json:"gray"`
	Depth     bool       `json:"depth"`
	Labels    bool       `json:"labels"`
	HUD       bool       `json:"hud"`
	StatusBar bool       `json:"status_bar"` // the HUD, unless it is the minimal one
	Weapon    bool       `json:"weapon"`
	Variables []Variable `json:"variables"`
	WAD       string     `json:"-"` // doom_scenario_path, as written
	// Notes has a sentence, with its line, for each thing that ViZDoom's Gymnasium environment also warns of.
	Notes []string `json:"notes"`

	minimalHUD, automap bool
}

var (
	resolutions = strings.Fields(`160X120 200X125 200X150 256X144 256X160 256X192 320X180 320X200 320X240 320X256
		400X225 400X250 400X300 512X288 512X320 512X384 640X360 640X400 640X480 800X450 800X500 800X600 1024X576 1024X640
		1024X768 1280X720 1280X800 1280X960 1280X1024 1400X787 1400X875 1400X1050 1600X900 1600X1000 1600X1200 1920X1080`)
	screenFormats = strings.Fields("RGB24 GRAY8 CRCGCB RGBA32 ARGB32 CBCGCR BGR24 BGRA32 ABGR32 DOOM_256_COLORS8")
	// cosmeticKeys change no more than Doom's own pixels, its sound or its files.
	cosmeticKeys = strings.Fields(`rendercrosshair renderdecals renderparticles rendereffectssprites rendermessages
		rendercorpses renderscreenflashes renderallframes windowvisible consoleenabled soundenabled audiobufferenabled
		audiobuffersize audiosamplingrate automapmode automaprotate automaprendertextures objectsinfoenabled
		sectorsinfoenabled ticrate vizdoompath doomgamepath doomconfigpath`)
)

// Display reads the keys for the screen, the buffers and the game variables. It is for standing in for ViZDoom, so it
// fails on anything in the file that would make a difference there and cannot be honoured.
func (c *Config) Display() (*Display, error) {
	if c.unmet != nil {
		return nil, errors.New(c.unmet[0])
	}
	d := &Display{Width: 320, Height: 240, Weapon: true, WAD: c.scenarioPath, Variables: []Variable{}, Notes: []string{}}
	var format entry
	for _, e := range c.shown {
		if err := d.read(e); err != nil {
			return nil, fmt.Errorf("line %d: %s: %w", e.line, textio.Printable(e.key), err)
		}
		if key, _ := e.plain(); key == "screenformat" {
			format = e
		}
	}
	if d.automap {
		return nil, errors.New("there is no automap: set automap_buffer_enabled to false")
	}
	if _, name := format.plain(); name != "" && !d.Gray && !strings.EqualFold(name, "RGB24") {
		d.Notes = append(d.Notes, fmt.Sprintf("line %d: the screen is RGB24 and not %s, as in ViZDoom's Gymnasium environment",
			format.line, strings.ToUpper(name)))
	}
	d.StatusBar = d.HUD && !d.minimalHUD
	return d, nil
}

func (d *Display) read(e entry) error {
	key, value := e.plain()
	value = strings.ToUpper(value)
	flag := map[string]*bool{
		"depthbufferenabled": &d.Depth, "labelsbufferenabled": &d.Labels, "automapbufferenabled": &d.automap,
		"renderhud": &d.HUD, "renderminimalhud": &d.minimalHUD, "renderweapon": &d.Weapon,
	}[key]
	switch {
	case e.stray():
		d.Notes = append(d.Notes, e.strayNote())
	case key == "availablegamevariables":
		return d.readVariables(e)
	case slices.Contains(cosmeticKeys, key):
	case strings.HasSuffix(key, "reward") || strings.HasSuffix(key, "penalty"):
		return errors.New("the only such keys are living_reward, kill_reward, death_reward and death_penalty")
	case flag == nil && key != "screenresolution" && key != "screenformat":
		d.Notes = append(d.Notes, fmt.Sprintf("line %d: %s is not a known key, and is ignored", e.line, textio.Quote(e.key)))
	case e.adds || e.list:
		return errors.New("this key takes one value, after a plain =")
	case flag != nil:
		if *flag = value == "TRUE" || value == "1"; !*flag && value != "FALSE" && value != "0" {
			return fmt.Errorf("%s is neither true nor false", textio.Quote(e.value))
		}
	case key == "screenformat":
		at, err := textio.Choose("screen format", value, screenFormats)
		d.Gray = err == nil && screenFormats[at] == "GRAY8"
		return err
	default:
		size, prefixed := strings.CutPrefix(value, "RES_")
		if !prefixed || !slices.Contains(resolutions, size) {
			return fmt.Errorf("%s is not one of ViZDoom's: write RES_ and one of %s", textio.Quote(e.value),
				strings.Join(resolutions, ", "))
		}
		_, err := fmt.Sscanf(size, "%dX%d", &d.Width, &d.Height)
		return err
	}
	return nil
}

// readVariables keeps only the first mention of a variable, as ViZDoom does.
func (d *Display) readVariables(e entry) error {
	list, err := ParseVariables(e.value)
	if !e.adds {
		d.Variables = d.Variables[:0]
	}
	for _, v := range list {
		if !slices.Contains(d.Variables, v) {
			d.Variables = append(d.Variables, v)
		}
	}
	return err
}
