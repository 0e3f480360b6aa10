//go:build !race

package moba_test

const brief = false
