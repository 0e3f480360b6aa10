package bundle

import (
	"cmp"
	"fmt"

	"github.com/dop251/goja/ast"

	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/script/internal/modstate"
)

// moduleState warns of all that the hooks change outside ctx.state.
func (o *origins) moduleState(wrapper *ast.ArrowFunctionLiteral) (warnings []check.Problem) {
	body, ok := wrapper.Body.(*ast.BlockStatement)
	if !ok {
		return nil
	}
	known := map[int]bool{}
	isAuthors := func(offset int) bool {
		if _, asked := known[offset]; !asked {
			known[offset] = o.ofLinked(offset).File != ""
		}
		return known[offset]
	}
	for _, found := range modstate.Find(body.List, wrapper.DeclarationList, named("@room"), isAuthors) {
		warnings = append(warnings, o.stateWarning(found))
	}
	return warnings
}

// stateWarning stands at the variable, and names the write.
func (o *origins) stateWarning(found modstate.Finding) check.Problem {
	write := o.ofLinked(found.Offset)
	at, name := write, "an object of the module's"
	if found.Variable.Name != "" {
		at, name = o.ofLinked(found.Variable.Offset), fmt.Sprintf("%q", o.spelling(found.Variable))
	} else if found.Member != "" {
		name = fmt.Sprintf("the member %q of %s", found.Member, name)
	}
	if found.Keeper.Name != "" {
		name += fmt.Sprintf(", in the closure of %q,", o.spelling(found.Keeper))
	}
	hook := found.Hook.Name
	if found.Hook.Behavior != "" {
		hook += fmt.Sprintf(" of the behaviour %q", found.Hook.Behavior)
	}
	if found.Hook.Listener {
		hook = "a listener from " + hook
	}
	how := map[modstate.Form]string{
		modstate.Assigned: "%s assigns it at %s",
		modstate.Changed:  "%s changes it at %s",
		modstate.Grown:    "%s writes it from its own old value at %s, and may run again after a rollback",
		modstate.Flag:     "%s sets it at %s, and a flag is not a cache",
		modstate.FromGame: "%s fills it at %s, and a value from the game is not a cache",
	}[found.Form]
	message := fmt.Sprintf("%s is state that a restore does not put back: %s; keep it in ctx.state", name, fmt.Sprintf(how, hook, write))
	return check.Problem{Severity: check.Warning, Code: "script-module-state", Message: message, Position: at}
}

// spelling undoes the renaming that keeps two files' variables apart.
func (o *origins) spelling(v modstate.Variable) string {
	_, name, _ := o.mapping(v.Offset)
	return cmp.Or(name, v.Name)
}
