package link_test

import (
	"math"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/link"
)

func TestTheClockFindsTheServersTickWithinTwoSecondsOfAnyJump(t *testing.T) {
	const tickHz, oneWay = 50, 60 * ms
	for _, jump := range []time.Duration{0, 200 * ms, -200 * ms, time.Hour, -time.Hour} {
		clock, epoch := link.NewClock(tickHz), 2*time.Hour
		for tick := 1; tick <= 300; tick++ {
			if tick == 200 {
				epoch += jump
			}
			now := epoch + time.Duration(tick)*period + oneWay
			clock.Observe(now, tick)
			arrived, present := clock.Read(now, 2*oneWay)
			if settled := tick < 200 || tick >= 280; settled && (math.Abs(arrived-float64(tick)) > 0.01 || math.Abs(present-float64(tick+3)) > 0.01) {
				t.Fatalf("a jump of %v: as tick %d arrives, it reads %v and %v", jump, tick, arrived, present)
			}
		}
	}
}

func TestOneStragglerIsNotJitter(t *testing.T) {
	clock := link.NewClock(50)
	for tick := range 100 {
		late := time.Duration(tick%11) * ms
		if tick == 50 {
			late = 300 * ms
		}
		clock.Observe(time.Duration(tick)*period+late, tick)
	}
	if got := clock.Jitter().Round(ms); got != 10*ms {
		t.Fatalf("the jitter is %v", got)
	}
}
