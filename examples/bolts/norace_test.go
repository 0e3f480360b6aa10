//go:build !race

package bolts_test

const seeds = 4
