package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// A table is some cases, and the rows made of their figures.
type table struct {
	title string
	// peer is the name of what the ratios are to.
	peer  string
	cases []benchCase
	rows  []row
}

type row struct {
	label    string
	own      source
	decimals int
	// peer and reach may be left out.
	peer  source
	reach goal
}

// A goal bounds a figure: by a number, or by that many times another figure of the same run.
type goal struct {
	text    string
	atLeast bool
	bound   float64
	times   source
}

func atMost(bound float64) goal {
	return goal{text: "at most " + strconv.FormatFloat(bound, 'f', -1, 64), bound: bound}
}

func (g goal) verdict(figure float64, done results) string {
	if g.text == "" {
		return ""
	}
	if g.times != (source{}) {
		other := done.sample(g.times)
		if len(other) == 0 {
			return "unknown without " + g.times.benchCase
		}
		g.bound *= other.median()
	}
	if g.atLeast && figure >= g.bound || !g.atLeast && figure <= g.bound {
		return "met"
	}
	return "missed"
}

// print writes the rows whose cases were run, and then a note for each run that gave no figures.
func (t table) print(out io.Writer, done results) error {
	own := slices.DeleteFunc(slices.Clone(done), func(r run) bool {
		return !slices.ContainsFunc(t.cases, func(c benchCase) bool { return c.name == r.Case })
	})
	if len(own) == 0 {
		return nil
	}
	lines := []string{"", t.title + "\tMedian\tSpread\tValid runs\tTo " + t.peer + "\tReach\tVerdict"}
	for _, r := range t.rows {
		if cells := r.cells(done); cells != nil {
			lines = append(lines, strings.Join(cells, "\t"))
		}
	}
	lines = append(lines, "")
	for _, r := range own {
		note := fmt.Sprintf("%s: %s", r.Case, r.Problem)
		if r.Invalid {
			note = fmt.Sprintf("%s, round %d, is invalid: %s", r.Case, r.Round, r.Problem)
		}
		if r.Problem != "" && !slices.Contains(lines, note) {
			lines = append(lines, note)
		}
	}
	const gap = 2
	columns := tabwriter.NewWriter(out, 0, 0, gap, ' ', 0)
	if _, err := fmt.Fprintln(columns, strings.Join(lines, "\n")); err != nil {
		return err
	}
	return columns.Flush()
}

// cells returns nil if the row's case was not run.
func (r row) cells(done results) []string {
	tried := done.count(func(made run) bool { return made.Case == r.own.benchCase })
	own := done.sample(r.own)
	valid := fmt.Sprintf("%d of %d", len(own), tried)
	switch {
	case tried == 0:
		return nil
	case len(own) > 0:
	case done.count(func(made run) bool { return made.Case == r.own.benchCase && made.Invalid }) > 0:
		return []string{r.label, "invalid", "", valid, "", r.reach.text, ""}
	default:
		return []string{r.label, errAbsent.Error(), "", "", "", r.reach.text, ""}
	}
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', r.decimals, 64) }
	var spread, ratio string
	if len(own) > 1 {
		spread = number(own[0]) + " to " + number(own[len(own)-1])
	}
	if peer := done.sample(r.peer); len(peer) > 0 && peer.median() > 0 {
		ratio = fmt.Sprintf("%.2f×", own.median()/peer.median())
	}
	return []string{r.label, number(own.median()), spread, valid, ratio, r.reach.text, r.reach.verdict(own.median(), done)}
}
