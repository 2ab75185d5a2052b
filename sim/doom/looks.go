package doom

import "slices"

type colour [3]uint8

var (
	ceilingColour = colour{52, 54, 62}
	floorColour   = colour{96, 86, 74}
	acidColour    = colour{62, 112, 44}

	// roomColours tell the rooms of my_way_home apart. All other walls have the first.
	roomColours = [...]colour{
		{168, 168, 168}, {200, 84, 72}, {84, 124, 208}, {212, 188, 80}, {164, 100, 196},
		{80, 188, 188}, {220, 140, 64}, {212, 128, 168}, {144, 116, 84}, {228, 228, 208},
	}
)

// A patch is one rectangle of a thing's picture, which always faces the player. It is centred, and measured in map
// units up from the floor.
type patch struct {
	halfWidth, bottom, top float64
	colour                 colour
}

func figure(halfWidth float64, legs, trunk, head colour) []patch {
	return []patch{{halfWidth * 5 / 8, 0, 24, legs}, {halfWidth, 24, 45, trunk}, {6, 45, 56, head}}
}

var skin = colour{224, 172, 132}

// spritePatches holds each kind's patches, in the order of drawing. The second gives the colour of its mark seen from above.
var spritePatches = [kindCount][]patch{
	Player:         figure(16, colour{255, 255, 255}, colour{255, 255, 255}, skin),
	Zombieman:      figure(16, colour{92, 84, 56}, colour{140, 132, 76}, skin),
	ShotgunGuy:     figure(16, colour{36, 36, 44}, colour{64, 72, 132}, skin),
	ChaingunGuy:    figure(20, colour{104, 32, 32}, colour{176, 56, 44}, skin),
	Imp:            figure(20, colour{116, 68, 32}, colour{164, 100, 48}, colour{136, 80, 40}),
	ChainsawMarine: figure(16, colour{40, 92, 48}, colour{60, 140, 72}, colour{148, 152, 140}),
	Demon: {
		{20, 0, 18, colour{184, 92, 108}}, {30, 18, 56, colour{232, 124, 144}}, {15, 24, 36, colour{88, 16, 28}},
	},
	Cacodemon: {
		{18, 0, 56, colour{208, 36, 36}}, {31, 12, 44, colour{208, 36, 36}}, {26, 5, 51, colour{208, 36, 36}},
		{6, 34, 44, colour{96, 232, 96}}, {15, 14, 23, colour{56, 8, 32}},
	},
	Fireball: {{4, 30, 42, colour{255, 132, 24}}, {6, 32, 40, colour{255, 132, 24}}, {3, 33, 39, colour{255, 236, 128}}},
	Rocket:   {{5, 28, 44, colour{200, 200, 208}}, {8, 31, 41, colour{255, 212, 96}}},
	Medkit:   {{14, 0, 19, colour{236, 236, 228}}, {8, 7, 12, colour{40, 108, 220}}, {3, 3, 16, colour{40, 108, 220}}},
	Vest:     {{10, 0, 14, colour{36, 176, 60}}, {16, 14, 24, colour{52, 220, 80}}},
}

// freedoomPatches are spritePatches, stretched to the height and the area that each kind has in Freedoom 0.12.1.
var freedoomPatches = func() [kindCount][]patch {
	all := spritePatches
	for kind, size := range map[Kind]struct{ bottom, top, area float64 }{
		Zombieman: {-5, 50, 720}, ShotgunGuy: {-5, 51, 810}, ChainsawMarine: {-2, 53, 1240}, Imp: {-3, 58, 1620},
		Demon: {-3, 55, 1520}, Cacodemon: {-4, 61, 2880}, Fireball: {25, 41, 185}, Medkit: {-3, 16, 540}, Vest: {1, 18, 350},
	} {
		bottom, top, area := extentOf(all[kind])
		up := (size.top - size.bottom) / (top - bottom)
		all[kind] = slices.Clone(all[kind])
		for i := range all[kind] {
			p := &all[kind][i]
			p.halfWidth *= size.area / (area * up)
			p.bottom, p.top = size.bottom+float64((p.bottom-bottom)*up), size.bottom+float64((p.top-bottom)*up)
		}
	}
	return all
}()

// extentOf measures patches whose heights are whole numbers.
func extentOf(patches []patch) (bottom, top, area float64) {
	bottom, top = patches[0].bottom, patches[0].top
	for _, p := range patches {
		bottom, top = min(bottom, p.bottom), max(top, p.top)
	}
	for height := bottom; height < top; height++ {
		widest := 0.0
		for _, p := range patches {
			if p.bottom <= height && height < p.top {
				widest = max(widest, p.halfWidth)
			}
		}
		area += widest + widest
	}
	return bottom, top, area
}

// An outline is a weapon's shape, as boxes that reach down from their tops. It is measured from the middle of the
// view, in the pixels of a frame of 320x240.
type outline []struct{ halfWidth, top float64 }

var (
	pistolOutline   = outline{{4, 43}, {10, 53}, {13, 61}, {24, 84}}
	flashOutline    = outline{{4, -2}, {11, 11}, {15, 52}, {23, 60}}
	launcherOutline = outline{{9, 53}, {19, 60}, {27, 69}, {37, 84}, {45, 100}}

	weaponColour    = colour{120, 116, 112}
	statusBarColour = colour{72, 72, 72}
)

const (
	flashTics  = 6
	risePerTic = 7.2
)
