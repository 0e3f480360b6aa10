//go:build race

package bolts_test

// seeds are few here, where QuickJS is some thirty times slower.
const seeds = 1
