package validate

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sametick/sametick/room"
)

// The severities. Only an error fails a game.
const (
	Error   = "error"
	Warning = "warning"
)

// Problem is one finding.
type Problem struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Tick     int    `json:"tick,omitempty"`
	Entity   string `json:"entity,omitempty"`
	Field    string `json:"field,omitempty"`

	// about tells apart problems that have one code and place.
	about string
}

func (p Problem) repeats(q Problem) bool {
	return p.Severity == q.Severity && p.Code == q.Code && p.File == q.File && p.Line == q.Line && p.about == q.about
}

func (p Problem) String() string {
	place := ""
	if p.Line > 0 {
		place = fmt.Sprintf("%s:%d: ", p.File, p.Line)
	} else if p.File != "" {
		place = p.File + ": "
	}
	return fmt.Sprintf("%s%s: %s [%s]", place, p.Severity, p.Message, p.Code)
}

var (
	sourcePattern = regexp.MustCompile(`^(.*?):(\d+)(?::\d+)?$`)
	fieldPattern  = regexp.MustCompile(`\bfield (\S+) `)
	entityPattern = regexp.MustCompile(`^room\.entities\[("(?:[^"\\]|\\.)*")\]\.?(?:custom\.)?(.*)$`)
	handlePattern = regexp.MustCompile(`is live and not plain data|a handle that lasts one hook`)
)

// at places a problem at a file:line, or a file.
func (p Problem) at(source string) Problem {
	p.File = source
	if parts := sourcePattern.FindStringSubmatch(source); parts != nil {
		p.File = parts[1]
		p.Line, _ = strconv.Atoi(parts[2])
	}
	return p
}

func faultProblem(f room.Fault) Problem {
	message := fmt.Sprintf("fault in %s at tick %d: %s", f.Hook, f.Tick, f.Message)
	return Problem{Severity: Error, Code: "fault", Tick: f.Tick, Message: message}.at(f.Source)
}

// stateProblem is for a state that the engine refused. A stored handle has a code of its own.
func stateProblem(err error, code string, tick int, guest bool) Problem {
	p := Problem{Severity: Error, Code: code, Tick: tick, Message: strings.TrimPrefix(err.Error(), "snapshot: ")}
	if parts := fieldPattern.FindStringSubmatch(p.Message); parts != nil {
		p.Field = ownPath(parts[1], guest)
		p.Message = strings.Replace(p.Message, parts[1], p.Field, 1)
	}
	if handlePattern.MatchString(p.Message) {
		p.Code = "script-state-handle"
	}
	if tick > 0 {
		p.Message = fmt.Sprintf("at tick %d, %s", tick, p.Message)
	}
	return p
}

// ownPath spells a snapshot's path as a game's author would. A script's has its
// state, shared and private data under one more name.
func ownPath(path string, guest bool) string {
	if guest {
		return strings.TrimPrefix(path, "state.")
	}
	return path
}

// locate splits a snapshot's path into an entity, if it has one, and a field.
func locate(path string, guest bool) (entity, field string) {
	parts := entityPattern.FindStringSubmatch(path)
	if parts == nil {
		return "", ownPath(path, guest)
	}
	entity, _ = strconv.Unquote(parts[1]) // the diff quoted it
	return entity, parts[2]
}
