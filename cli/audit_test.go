package cli_test

import (
	"testing"

	"github.com/sametick/sametick/cli"
)

func TestAuditPlaysATraceAndNamesTheLineOfABadOne(t *testing.T) {
	t.Parallel()
	const frame = `{"t":0,"root":[1,2,3,0,0,0,1],"bodies":[[1,2,3,0,0,0,1,0,0,0,0,0,0]]}`
	run := start(t, cli.Options{}, "audit", "--json", "--trace", writeFile(t, "mon tracé.jsonl", "\ufeff"+frame+"\r\n\r\n"))
	if status := run.wait(); status != 0 {
		t.Fatalf("it ended with %d\n%s", status, &run.log)
	}
	wantParts(t, run.out.String(), `{"scenario":"together","hostUp":`, `"together-loss"`, `"apart-loss"`, `"idle-loss"`, `"hostDown"`, `"guestUp"`, `"guestDown"`,
		`"nearBodyHz":19.`, `"maxBodyGapMs"`, `"maxAnchorGapMs"`, `"maxPositionError":0,`, `"maxRotationError"`, `"maxDatagram"`, `"missingBaselines":0`)
	start(t, cli.Options{}, "audit", "--trace", writeFile(t, "bad.jsonl", frame+"\r\r"+frame)).wantFailure(1, "bad.jsonl:3:", "later than")
	start(t, cli.Options{}, "audit", "--trace", "absent.jsonl").wantFailure(1, "--trace", "absent.jsonl")
}
