package main

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestTheCPUClockAgreesWithTheKernelsOwnAccount(t *testing.T) {
	account := func() time.Duration {
		var own syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &own); err != nil {
			t.Fatal(err)
		}
		return time.Duration(own.Utime.Nano() + own.Stime.Nano())
	}
	// The account rounds each of its two parts down to a microsecond.
	const rounding = 2 * time.Microsecond
	before := account()
	used, err := usageOf(os.Getpid())
	if after := account(); err != nil || used.cpu < before || used.cpu > after+rounding || used.resident < miB {
		t.Errorf("read %+v, %v; the CPU must be from %v to %v", used, err, before, after)
	}
}

// The figures are timed, so only their presence is checked.
func TestAPlayOfTheRealProgramsGivesEveryFigure(t *testing.T) {
	r, err := newRig(t.Context(), "", 500*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	defer r.close()
	r.warmUp = 0
	measured, err := enginePlay{transport: webSocket, players: 10, secure: true}.run(t.Context(), r, nil)
	for _, figure := range []string{playersACore, cpuAPlayer, residentMiB, lateMs, bytesDown, bytesUp, inputRate, stateRate} {
		if measured[figure] <= 0 {
			t.Errorf("%s is %v: %v", figure, measured[figure], err)
		}
	}
}
