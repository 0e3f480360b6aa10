package physics_test

import (
	"strconv"
	"testing"

	. "github.com/sametick/sametick/sim/physics"
)

// BenchmarkStep times a heap that has just landed, with sleep off. Every 60 steps it goes back to the same moment.
func BenchmarkStep(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			start, _ := heap(count, Options{NoSleep: true})
			start.run(90)
			var w World
			w.CopyFrom(start.World)
			stage{&w}.run(60)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if i%60 == 0 {
					w.CopyFrom(start.World)
				}
				w.Step()
			}
		})
	}
}

func BenchmarkRollBack(b *testing.B) {
	start, _ := heap(40, Options{NoSleep: true})
	start.run(90)
	var w World
	b.ReportAllocs()
	for b.Loop() {
		w.CopyFrom(start.World)
		stage{&w}.run(9)
	}
}
