package conformance

import (
	"os"
	"testing"

	"github.com/sametick/sametick/sim/kcc"
)

type crowdRun struct {
	Seed         int `json:"seed"`
	RestoreFrame int `json:"restoreFrame"`
	kcc.CrowdResult
}

func runCrowd(t *testing.T, players, frames, seed, restoreFrame int) crowdRun {
	result := kcc.RunCrowd(players, frames, seed, restoreFrame)
	if !result.RollbackEquivalent {
		t.Errorf("a restore changed the crowd: %+v", result)
	}
	return crowdRun{seed, restoreFrame, result}
}

func TestACrowdGivesTheChecksums(t *testing.T) {
	checkVectors(t, "crowd-runs.json", []crowdRun{runCrowd(t, 30, 400, 1, 200), runCrowd(t, 1000, 20, -(1<<40 + 5), 15)})
}

func TestAFullCrowdGivesTheChecksum(t *testing.T) {
	if os.Getenv("SAMETICK_FULL") == "" {
		t.Skip("set SAMETICK_FULL=1 to run it")
	}
	checkVectors(t, "crowd-full.json", []crowdRun{runCrowd(t, 1000, 10_000, 1, 5000)})
}
