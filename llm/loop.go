package llm

import (
	"errors"
	"strings"
)

// A reply that ends with one stretch of text this many times over, and this long in all, will go on so until it is cut.
const (
	loopRounds   = 3
	minLoopBytes = 120
	maxLoopRound = 400
)

var errLooping = errors.New("the reply repeats itself")

// loops reports whether a reply has fallen into repeating itself, as a small model at temperature 0 does.
func loops(text string) bool {
	for round := 1; round <= min(len(text)/loopRounds, maxLoopRound); round++ {
		length := max(round*loopRounds, minLoopBytes)
		if length > len(text) {
			return false
		}
		// Rules, padding and long numbers repeat too, but have no letters.
		if tail := text[len(text)-length:]; tail[round:] == tail[:length-round] && strings.ToUpper(tail) != strings.ToLower(tail) {
			return true
		}
	}
	return false
}
