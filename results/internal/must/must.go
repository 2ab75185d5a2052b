// Package must ends a results program at its first error, after its deferred calls have cleaned up.
package must

import "log"

// Do panics if there is an error.
func Do(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// Get returns the value, or panics if there is an error.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}
