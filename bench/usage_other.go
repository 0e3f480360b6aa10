//go:build !linux

package main

import "fmt"

func usageOf(int) (usage, error) {
	return usage{}, fmt.Errorf("%w: a server's CPU is read, and its fast paths run, on Linux alone", errAbsent)
}

func processorName() string { return "An unknown processor" }
