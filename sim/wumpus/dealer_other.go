//go:build !amd64 || purego

package wumpus

// vectorDice is always nil where there is no vector code.
type vectorDice []struct{}

func newVectorDice([]int) vectorDice { return nil }

func (d *dealer) dealByVector() { panic("wumpus: no vector code for this processor") }

// playSoloAsm leaves every game to playSolo.
func (s *fastGame) playSoloAsm(int) (rounds int, end fate) { return 0, survived }
