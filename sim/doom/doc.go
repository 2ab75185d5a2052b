// Package doom simulates the eight classic ViZDoom scenarios in two dimensions, without Doom's code or data.
//
// One small engine moves bodies, traces bullets, flies missiles and runs the monsters. Each [Scenario] is a map and a
// short script on top of it. [Defaults] gives a scenario's [Settings], [New] makes an [Env] to step by hand, and
// [NewGame] makes the same thing for the runner.
//
// Time passes in tics, 35 to the second. Lengths are in map units: the player is a square 32 wide. Angle 0 is east
// (+x) and angles grow to the left. The rules compute in 16.16 fixed point. Where floating point is used, each product
// is rounded by an explicit conversion and the only library function is the square root, so that every processor
// gives the same bits.
package doom

// RulesVersion changes whenever a seed gives different episodes.
const RulesVersion = 1
