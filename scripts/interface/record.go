package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// record is the interface, by the name of each part's file.
type record map[string]facts

// facts are lines, each a name and perhaps ": " and what it is. They are worded so that a
// change which breaks nobody only adds lines, and any other takes one away.
type facts map[string]bool

func (f facts) add(format string, args ...any) { f[fmt.Sprintf(format, args...)] = true }

func factsIn(text []byte) facts {
	f := facts{}
	for line := range strings.Lines(string(text)) {
		f[strings.TrimSpace(line)] = true
	}
	delete(f, "")
	return f
}

func (f facts) without(other facts) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(line string) bool { return other[line] })
}

type mode int

const (
	check   mode = iota
	extend       // record additions
	rewrite      // and breaks
)

const extension = ".txt"

// settle compares what was found with the record in a folder, and writes that if the mode allows.
func settle(folder string, found record, leaks []string, how mode) error {
	var breaks, additions []string
	for _, part := range slices.Sorted(maps.Keys(found)) {
		text, err := os.ReadFile(filepath.Join(folder, part+extension))
		if err != nil && how != rewrite {
			return err
		}
		b, a := compare(part, factsIn(text), found[part])
		breaks, additions = append(breaks, b...), append(additions, a...)
	}
	problems := []error{list("Public signatures name types that users cannot import:", leaks)}
	if how != rewrite {
		problems = append(problems, list("These changes break the public interface. See docs/compatibility.md.", breaks))
	}
	if how == check {
		return errors.Join(append(problems, list("These are new. If they are to be kept for good, run make record-interface.", additions))...)
	}
	if how == rewrite || errors.Join(problems...) == nil {
		for part, lines := range found {
			problems = append(problems, os.WriteFile(filepath.Join(folder, part+extension), []byte(strings.Join(lines.without(nil), "\n")+"\n"), 0o644))
		}
	}
	return errors.Join(problems...)
}

func compare(part string, recorded, found facts) (breaks, additions []string) {
	added := found.without(recorded)
	for _, line := range recorded.without(found) {
		name, was, _ := strings.Cut(line, ": ")
		if i := slices.IndexFunc(added, func(l string) bool { return strings.HasPrefix(l, name+": ") }); i >= 0 {
			breaks = append(breaks, fmt.Sprintf("%s: changed %s\n      was %s\n      now %s", part, name, was, added[i][len(name)+2:]))
			added = slices.Delete(added, i, i+1)
		} else {
			breaks = append(breaks, part+": removed "+line)
		}
	}
	for _, line := range added {
		additions = append(additions, part+": added "+line)
	}
	return breaks, additions
}

func list(title string, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	return errors.New(title + "\n  " + strings.Join(lines, "\n  "))
}
