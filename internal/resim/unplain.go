package resim

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sametick/sametick/room"
)

// Unplain is something in a state that no snapshot can hold.
type Unplain struct {
	// Code is CodeHandle or CodeNotPlain.
	Code string
	Place
	Message string
}

var (
	fieldPattern  = regexp.MustCompile(`\bfield (\S+) `)
	handlePattern = regexp.MustCompile(`is live and not plain data|a handle that lasts one hook`)
	// scenePattern matches the classes of sametick/behavior in a behaviour's state. The parts of its ctx have no class name.
	scenePattern = regexp.MustCompile(`^(field state\.state\.behaviors\[\S+) is an instance of (?:(?:Entity|Controller|Animator)Handle|DrawnBone|Context|a class)\d*,`)
	// partPattern matches where an encoder stops in a part of ctx, such as ctx.entities: at its first function.
	partPattern = regexp.MustCompile(`^field (\S+)\.(?:spawn|launch|hitscan|raycast|fromNumber) is a function`)
)

// Explain takes the error of a snapshot of a game apart, before that game steps again.
func Explain(err error, game room.Game) Unplain {
	script, guest := game.(room.Guest)
	u := Unplain{Code: CodeNotPlain, Message: strings.TrimPrefix(err.Error(), "snapshot: ")}
	if path := contextAt(u.Message); guest && path != "" {
		u.Message = "field " + path + " is ctx or a part of it, which is live and not plain data; use the ctx that each hook is given"
	} else if parts := scenePattern.FindStringSubmatch(u.Message); guest && parts != nil {
		u.Message = parts[1] + " is an entity or another object of the engine's, which is live and not plain data; keep the id, and look it up with ctx.world.find"
	}
	if handlePattern.MatchString(u.Message) {
		u.Code = CodeHandle
	}
	parts := fieldPattern.FindStringSubmatch(u.Message)
	if parts == nil {
		return u
	}
	u.Field = ownPath(parts[1], guest)
	if guest {
		u.Place = cmp.Or(inInstance(script, parts[1]), u.Place)
	}
	u.Message = strings.Replace(u.Message, "field "+parts[1], u.String(), 1)
	return u
}

// inInstance says whose state a path leads to. A message takes a scene's entity handle
// for the object that it is, so as one the state can still be read.
func inInstance(script room.Guest, path string) Place {
	encoded, _ := room.DataOf(script.State()) // if not, it has no instances
	p, _ := parse(encoded)
	for _, i := range p.instances {
		if field, within := strings.CutPrefix(path, i.path+"."); within {
			return Place{i.use, i.entity, field}
		}
	}
	return Place{}
}

// contextAt is the path at which a script has stored ctx or a part of it, or empty. To an
// encoder they are ordinary objects, so ctx itself shows as a way back into the state.
func contextAt(message string) string {
	if parts := partPattern.FindStringSubmatch(message); parts != nil {
		return parts[1]
	}
	const root = "field state.state"
	path, _, loops := strings.Cut(message, "…")
	path, inState := strings.CutPrefix(path, root)
	if own, again, found := strings.Cut(path, ".state"); loops && inState && found && (strings.HasPrefix(again, own) || strings.HasPrefix(own, again)) {
		return "state.state" + own
	}
	return ""
}
