//go:build unix && !race

package script_test

import (
	"fmt"
	"syscall"
	"testing"
)

// cpuTime is the process's nanoseconds, which other work on the machine does not add to.
func cpuTime(b *testing.B) int64 {
	b.Helper()
	var own syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &own); err != nil {
		b.Fatal(err)
	}
	return own.Utime.Nano() + own.Stime.Nano()
}

func BenchmarkSceneTick(b *testing.B) {
	for _, drones := range []int{100, 1000} {
		b.Run(fmt.Sprint(drones, " drones"), func(b *testing.B) {
			r := swarm(b, drones)
			tick := func() {
				if out := r.Step(circling(r.Tick() + 1)); len(out.Faults) > 0 {
					b.Fatal(out.Faults)
				}
			}
			for range 300 { // until the drones have closed in
				tick()
			}
			b.ReportAllocs()
			before := cpuTime(b)
			for b.Loop() {
				tick()
			}
			b.ReportMetric(float64(cpuTime(b)-before)/float64(b.N), "cpu-ns/op")
		})
	}
}
