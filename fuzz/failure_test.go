package fuzz

import (
	"strings"
	"testing"
)

func TestASavedCaseWithAnUnknownKeyIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"format":1,"suite":"counter","sede":5,"trial":2,"size":3}`: `unknown key "sede"`,
		`{"format":2,"suite":"counter","seats":5}`:                   "use a newer one",
	} {
		if _, err := ParseFailure([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
