//go:build !race

package validate_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
	"github.com/sametick/sametick/examples"
	"github.com/sametick/sametick/internal/validate"
)

// The checks run on one goroutine, so the race detector would only add time.
func TestTheExamplesValidateClean(t *testing.T) {
	for _, game := range examples.Games() {
		if game.RelayBot != nil { // it has no rules to run
			continue
		}
		t.Run(game.Name, func(t *testing.T) {
			t.Parallel()
			args := []string{"validate", game.Name, "--json"}
			if game.Bot != nil {
				args = append(args, "--bot")
			}
			var out, log strings.Builder
			status := cli.Run(t.Context(), cli.Options{Games: examples.Games(), Modules: modules.Loader(), Stdout: &out, Stderr: &log}, args)
			var report validate.Report
			err := json.Unmarshal([]byte(out.String()), &report)
			// How long a tick takes is for the benchmarks to say.
			problems := slices.DeleteFunc(report.Problems, func(p validate.Problem) bool { return p.Code == "tick-budget" })
			if err != nil || status != 0 || len(problems) > 0 || report.Ticks < 10*validate.Seconds {
				t.Errorf("it ended with %d\n%s%s", status, &out, &log)
			}
		})
	}
}
