package cli_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/sametick/sametick/cli"
)

func TestVersionIsACommandAndAFlag(t *testing.T) {
	want := fmt.Sprintf("Sametick devel (%s, %s/%s)\n", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	for _, word := range []string{"version", "--version"} {
		if c := start(t, cli.Options{}, word); c.wait() != 0 || c.out.String() != want {
			t.Errorf("%s wrote %q and %q, want %q", word, c.out.String(), c.log.String(), want)
		}
	}
}

func TestTheVersionIsJSONWhereverThatFlagStands(t *testing.T) {
	want := fmt.Sprintf(`{"event":"version","sametick":"devel","go":%q,"platform":"%s/%s"}`+"\n", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	for _, args := range [][]string{{"version", "--json"}, {"--json", "version"}, {"--version", "--json"}, {"--json", "--version"}} {
		if c := start(t, cli.Options{}, args...); c.wait() != 0 || c.out.String() != want {
			t.Errorf("%v wrote %q and %q, want %q", args, c.out.String(), c.log.String(), want)
		}
	}
}
