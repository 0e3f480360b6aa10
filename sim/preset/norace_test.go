//go:build !race

package preset_test

const brevity = 1
