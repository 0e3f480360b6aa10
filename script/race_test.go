//go:build race

package script_test

// manyRooms is fewer here, where a runtime starts ten times as slowly.
const manyRooms = 20
