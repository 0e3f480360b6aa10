//go:build !race

package script_test

const manyRooms = 1000
