package validate

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/fused"
	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/room"
)

// checkGrowth warns of a kind of entity whose count never fell, and rose in each five seconds.
func (c *checker) checkGrowth(t *trace) {
	const window, enough = 5, 4 // seconds; windows
	seconds := len(t.census) - 1
	if seconds < enough*window {
		return
	}
	last := t.census[seconds]
	for _, kind := range slices.Sorted(maps.Keys(last)) {
		grows := true
		for s := 1; s <= seconds; s++ {
			now := t.census[s][kind]
			grows = grows && now >= t.census[s-1][kind] && (s%window != 0 || now > t.census[s-window][kind])
		}
		if grows {
			c.add(Problem{Severity: Warning, Code: "entity-growth", about: kind, Message: fmt.Sprintf(
				"entities of the kind %q only grew, from %d to %d in %d s; remove those that are spent, and those of players who leave",
				kind, t.census[0][kind], last[kind], seconds)})
		}
	}
}

func (t *trace) checkAliases(tick int) {
	alias, looked := resim.FindAlias(t.game)
	if !looked {
		t.skip("objects with two paths: the game's language cannot be asked")
	} else if alias != nil {
		t.aliased = true
		t.add(Problem{Severity: Warning, Code: resim.CodeAlias, Tick: tick, Message: fmt.Sprintf("at tick %d, %s", tick, alias.Message)}.in(alias.Place))
	}
}

// checkBudget warns if the slowest hundredth of ticks take over half of their period.
func (c *checker) checkBudget(t *trace) {
	var times []time.Duration
	slowest := 0
	for tick, m := range t.ticks {
		if times = append(times, m.took); m.took > t.ticks[slowest].took {
			slowest = tick
		}
	}
	slices.Sort(times)
	if p99, period := times[len(times)*99/100], time.Second/time.Duration(t.tickHz); p99 > period/2 {
		c.add(Problem{Severity: Warning, Code: "tick-budget", Tick: slowest, Message: fmt.Sprintf(
			"one tick in a hundred takes %v or more of its %v, with %s; the slowest is tick %d; do less in a tick, or lower tickHz",
			p99.Round(10*time.Microsecond), period.Round(10*time.Microsecond), t.players, slowest)})
	}
}

// goScene is a game of package behavior. Its methods are the engine's, and its author's code is in its behaviours.
type goScene interface {
	// HookFiles are the source files of their hooks.
	HookFiles() []string
}

// checkHooks leaves out Setup, Init and Step, which run in every room.
func (c *checker) checkHooks(game room.Game) {
	if _, ok := game.(goScene); ok {
		return
	}
	for _, hook := range []string{"OnAdmit", "OnJoin", "OnLeave", "OnInput", "OnCommand", "OnMessage", "OnClose"} {
		source, has := declared(game, hook)
		// A script's hook with no line is the SDK's, as a scene's are.
		if !has || c.ran[hook] || c.guest && (Problem{}).at(source).Line == 0 {
			continue
		}
		name, why := hook, "did the game refuse every player, or close at once?"
		if c.guest {
			name = "o" + hook[1:]
		}
		if hook == "OnMessage" {
			why = "give it one with --message NAME=JSON"
		}
		c.add(Problem{Severity: Warning, Code: "hook-never-ran", about: hook, Message: name + " never ran, so it is unchecked; " + why}.at(source))
	}
}

// declared says whether a game has a method or hook, and where, as file:line.
func declared(game room.Game, name string) (source string, has bool) {
	if guest, ok := game.(backstage.Guest); ok {
		return guest.Declares(name)
	}
	t := reflect.TypeOf(game)
	method, has := t.MethodByName(name)
	if has && t.Kind() == reflect.Pointer {
		if own, byValue := t.Elem().MethodByName(name); byValue { // the pointer's is a generated wrapper
			method = own
		}
	}
	if !has {
		return "", false
	}
	file, line := runtime.FuncForPC(method.Func.Pointer()).FileLine(method.Func.Pointer())
	if strings.HasPrefix(file, "<") { // it comes from an embedded struct
		return "", true
	}
	return fmt.Sprintf("%s:%d", file, line), true
}

// checkFused compiles the packages of a Go game, from where the program was built.
func (c *checker) checkFused(ctx context.Context, game room.Game) {
	const check = "fused operations: "
	source, _ := declared(game, "Config")
	files := []string{Problem{}.at(source).File}
	if scene, ok := game.(goScene); ok {
		files = scene.HookFiles()
	}
	folders := map[string]bool{}
	for _, file := range files {
		if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) || strings.HasSuffix(file, "_test.go") {
			c.skip(check + "the game's source is not where this program was built from")
		} else if _, err := exec.LookPath("go"); err != nil {
			c.skip(check + "the go command is not on PATH")
		} else {
			folders[filepath.Dir(file)] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		places, err := fused.Find(ctx, folder, ".")
		if err != nil {
			c.skip(check + err.Error())
		}
		for _, place := range places {
			c.add(Problem{Severity: Warning, Code: "fused-multiply-add", Message: fused.Advice}.at(place))
		}
	}
}
