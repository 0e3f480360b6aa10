package cli_test

import (
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
)

func TestValidateReportsProblemsAndFailsOnlyOnErrors(t *testing.T) {
	t.Parallel()
	module := func(hooks string) string {
		return writeFile(t, "room.ts", "import { defineRoom } from \"sametick/module\";\nexport default defineRoom({ contract: 1, config: { tickHz: 10 },\n"+hooks+" });")
	}
	for _, c := range []struct {
		args   []string
		status int
		parts  []string
	}{
		{[]string{module(""), "--json", "--seed", "7"}, 0, []string{`{"event":"report","ok":true,"game":"room","seed":7,"ticks":300,"problems":[]`}},
		{[]string{module("onMessage() {}")}, 0, []string{"room.ts:3: warning: onMessage never ran", "Errors: 0. Warnings: 1."}},
		{[]string{module("async step() {}"), "--json"}, 1, []string{`"ok":false`, `"severity":"error","code":"script-async"`, `room.ts","line":3`, "nothing was played"}},
		{[]string{module("onMessage(ctx, name, data) { throw new Error(name + data.n); }"), "--message", `gift={"n":4}`}, 1, []string{"gift4", "[fault]"}},
		{[]string{"--command", "panic"}, 1, []string{"rig_test.go:", "as asked"}},
		{[]string{"--command", "buy={"}, 2, []string{"--command", "NAME=JSON"}},
		{[]string{module("step(ctx) { ctx.state.n = this.n; if (!ctx.confirmed) this.n = 1; }"), "--sync", "rollback"}, 1, []string{"room.ts:3: warning: ", "[script-module-state]", "after wrong guesses: state.n"}},
		{[]string{"--sync", "lockstep"}, 2, []string{`--sync is "lockstep"`}},
		{[]string{"--bot"}, 2, []string{"has no bot"}},
	} {
		run := start(t, cli.Options{Modules: modules.Loader()}, append([]string{"validate"}, c.args...)...)
		if got := run.wait(); got != c.status {
			t.Errorf("%q ended with %d, want %d\n%s%s", c.args, got, c.status, &run.out, &run.log)
		}
		wantParts(t, run.out.String()+run.log.String(), c.parts...)
		if strings.Contains(run.log.String(), "script-module-state") {
			t.Errorf("%q logged a warning that its report has too:\n%s", c.args, &run.log)
		}
	}
}
