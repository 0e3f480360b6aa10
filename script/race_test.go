//go:build race

package script_test

// thinning is how many cases of a long table stand for one. QuickJS is some thirty
// times slower here, and the ordinary run holds them all.
const thinning = 8
