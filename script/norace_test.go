//go:build !race

package script_test

const thinning = 1
