package value

import (
	"errors"
	"fmt"
	"strings"
)

// maxPathShown keeps the path through a cycle readable.
const maxPathShown = 8

// pathError is a problem with one part of a value.
type pathError struct {
	reversed []string // steps from that part out to the whole
	problem  string
	tooLong  bool
	live     bool
}

// TooLong says whether an error is that of a value past an Encoder's Limit.
func TooLong(err error) bool {
	problem, ok := errors.AsType[*pathError](err)
	return ok && problem.tooLong
}

// Livef is a Writer's error for a handle, or another object of the engine's that no snapshot can hold.
func Livef(format string, args ...any) error { return livef(format, args...) }

func livef(format string, args ...any) *pathError {
	return &pathError{problem: fmt.Sprintf(format, args...), live: true}
}

// Refused says which part of a value an Encoder's error is about, as its text spells the path,
// and whether that part is live. The path is empty for the whole value, and for any other error.
func Refused(err error) (path string, live bool) {
	if problem, ok := errors.AsType[*pathError](err); ok {
		return problem.path(), problem.live
	}
	return "", false
}

func problemf(format string, args ...any) *pathError {
	return &pathError{problem: fmt.Sprintf(format, args...)}
}

func (e *pathError) inField(name string) *pathError {
	e.reversed = append(e.reversed, "."+name)
	return e
}

func (e *pathError) inItem(key any) *pathError {
	e.reversed = append(e.reversed, fmt.Sprintf("[%v]", key))
	return e
}

// err keeps a nil *pathError from becoming a non-nil error.
func (e *pathError) err() error {
	if e == nil {
		return nil
	}
	return e
}

func (e *pathError) path() string {
	var path strings.Builder
	for i := range min(len(e.reversed), maxPathShown) {
		path.WriteString(e.reversed[len(e.reversed)-1-i])
	}
	if len(e.reversed) > maxPathShown {
		path.WriteString("…")
	}
	return strings.TrimPrefix(path.String(), ".")
}

func (e *pathError) Error() string {
	if len(e.reversed) == 0 {
		return "the value " + e.problem
	}
	return fmt.Sprintf("field %s %s", e.path(), e.problem)
}

func asPathError(err error) *pathError {
	if problem, ok := err.(*pathError); ok { //nolint:errorlint // a wrapped one has words of its own to keep
		return problem
	}
	return &pathError{problem: err.Error()}
}

// InField says that a Writer's error, such as "is a function", is about an object's member.
func InField(err error, name string) error { return asPathError(err).inField(name) }

// InItem is InField for an item of an array or a map.
func InItem(err error, key any) error { return asPathError(err).inItem(key) }
