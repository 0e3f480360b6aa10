// Package check has what the checks of a module find. It stands apart from package
// script so that a program can show problems without linking a JavaScript engine.
package check

import "fmt"

// Position is a place in the author's source. Its line counts from 1, and is 0 if unknown.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// String is file:line, or the file alone.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Severity says whether a problem stops a module from loading.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is something wrong with a module.
type Problem struct {
	Severity Severity `json:"severity"`
	// Code names its kind, such as "script-async".
	Code    string `json:"code"`
	Message string `json:"message"`
	Position
}

// String is the position and the message.
func (p Problem) String() string { return p.Position.String() + ": " + p.Message }
