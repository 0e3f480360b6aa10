//go:build !race

package roomtest_test

const brief = false
