package main

import (
	"fmt"
	"os"
	"regexp"
	"time"

	"golang.org/x/sys/unix"
)

func usageOf(pid int) (usage, error) {
	// The id of a process's CPU clock, as clock_getcpuclockid(3) makes it. The clock
	// counts nanoseconds, where /proc/PID/stat counts hundredths of a second.
	const kindBits, scheduled = 3, 2
	var cpu unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<kindBits|scheduled), &cpu); err != nil {
		return usage{}, fmt.Errorf("the server's CPU clock: %w", err)
	}
	at := time.Now()
	var pages, resident int64
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err == nil {
		_, err = fmt.Sscan(string(text), &pages, &resident)
	}
	if err != nil {
		return usage{}, fmt.Errorf("the server's memory: %w", err)
	}
	return usage{at, time.Duration(cpu.Nano()), resident * int64(os.Getpagesize())}, nil
}

func processorName() string {
	text, _ := os.ReadFile("/proc/cpuinfo") // without it there is no match
	if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "An unknown processor"
}
