package cli

import (
	"errors"
	"strings"
	"time"
)

// parseTimeout reads a time such as 200ms or 2s. A bare number counts seconds.
func parseTimeout(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil || limit < time.Millisecond {
		return 0, errors.New("it must be a time of at least 1ms, such as 200ms or 2s")
	}
	return limit, nil
}
