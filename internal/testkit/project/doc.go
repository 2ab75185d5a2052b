// Package project holds the tests of the repository as a whole: its import direction, and its manual.
package project
