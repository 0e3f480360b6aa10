package sandbox

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// contract is the version of what a module may expect of the engine.
const contract = 1

// inspect runs the module's top level once, and reads what it exports.
func (p *Program) inspect(isBot bool) {
	g := &game{program: p}
	defer g.Release()
	inspect := g.inspect
	if isBot {
		g.seat, inspect = &seat{random: rand.Float64}, g.inspectBot
	}
	failed := g.start()
	if failed == nil {
		failed = g.run(nil, p.longBudget(), inspect)
	}
	if failed != nil {
		p.note(check.Error, "script-load", failed.at, failed.Error())
	}
}

func (g *game) inspect() quickjs.Value {
	p, js := g.program, g.js
	refuse := func(code, key, format string, args ...any) {
		p.note(check.Error, code, p.bundle.Key(key), fmt.Sprintf(format, args...))
	}
	if js.ClassOf(g.module) != quickjs.Plain {
		refuse("script-module", "", "the default export is %s; write export default defineRoom({ … })", js.Describe(g.module))
		return quickjs.Undefined
	}
	known := append([]string{"contract", "config", "world"}, hookNames[:]...)
	for _, m := range js.Members(nil, g.module) {
		if name := js.Spelling(m.Name); !slices.Contains(known, name) {
			refuse("script-module", name, "the module has the unknown member %.80q; %s", name, suggest.Hint(name, known))
		}
	}
	if given := g.member(g.module, "contract"); given.IsUndefined() {
		p.note(check.Warning, "script-contract", check.Position{}, fmt.Sprintf("the module does not say which contract it was written for; add contract: %d", contract))
	} else if n, ok := given.Number(); !ok || n != contract {
		refuse("script-contract", "contract", "contract must be %d, the only one that this version of Sametick knows", contract)
	}
	for h, hook := range g.hooks {
		if js.ClassOf(hook) == quickjs.Function {
			p.hooks[h] = g.declaration(hook).String()
		} else if !hook.IsUndefined() {
			refuse("script-module", hookNames[h], "%s is %s; a hook must be a function", hookNames[h], js.Describe(hook))
		}
	}
	var err error
	if p.config, err = g.configOf(g.member(g.module, "config"), nil); err != nil {
		refuse("script-config", keyIn(err), "%v", err)
	}
	if p.config.World, err = g.worldOf(g.member(g.module, "world")); err != nil {
		refuse("script-world", "world", "%v", err)
	}
	return quickjs.Undefined
}

func (g *game) declaration(function quickjs.Value) check.Position {
	line, _ := g.member(function, "lineNumber").Number()
	column, _ := g.member(function, "columnNumber").Number()
	return g.program.orEntry(g.program.bundle.Locate(int(line), int(column)))
}
