package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// figures are what one run measured, by name.
type figures map[string]float64

// A benchCase is one thing to run.
type benchCase struct {
	name string
	// exact says that every run would give the same figures, so one is enough.
	exact bool
	// needs names an earlier case, whose figures this one reads.
	needs string
	// run fails if the run was invalid, and with errAbsent if it cannot be made here.
	run func(ctx context.Context, r *rig, earlier results) (figures, error)
}

var errAbsent = errors.New("not measured")

// A run is one case's outcome in one round. It has figures, or else a problem.
type run struct {
	Case    string  `json:"case"`
	Round   int     `json:"round"`
	Figures figures `json:"figures,omitempty"`
	Problem string  `json:"problem,omitempty"`
	Invalid bool    `json:"invalid,omitempty"`
}

type results []run

// choose returns the cases that match and those that they need, in the tables' order.
func choose(all []table, only *regexp.Regexp) (chosen []benchCase, err error) {
	var names, needed []string
	for _, t := range slices.Backward(all) {
		for _, c := range slices.Backward(t.cases) {
			names = append(names, c.name)
			if only.MatchString(c.name) || slices.Contains(needed, c.name) {
				chosen, needed = append(chosen, c), append(needed, c.needs)
			}
		}
	}
	if slices.Reverse(names); len(chosen) == 0 {
		return nil, fmt.Errorf("--only %q matches no case; choose from %s", only, strings.Join(names, ", "))
	}
	slices.Reverse(chosen)
	return chosen, nil
}

// runRounds runs every case once in each round, so that a machine's drift hits all alike.
func runRounds(ctx context.Context, r *rig, cases []benchCase, rounds int, log io.Writer) (done results) {
	for round := 1; round <= rounds; round++ {
		for _, c := range cases {
			if c.exact && round > 1 {
				continue
			}
			_, _ = fmt.Fprintf(log, "round %d of %d: %s\n", round, rounds, c.name)
			measured, err := c.run(ctx, r, done)
			if ctx.Err() != nil {
				return done
			}
			outcome := run{Case: c.name, Round: round, Figures: measured}
			if err != nil {
				outcome.Figures, outcome.Problem, outcome.Invalid = nil, err.Error(), !errors.Is(err, errAbsent)
				_, _ = fmt.Fprintf(log, "  %v\n", err)
			}
			done = append(done, outcome)
		}
	}
	return done
}

// A source names one figure of one case.
type source struct{ benchCase, figure string }

// A sample is a figure's values in the valid runs, from least to most.
type sample []float64

func (done results) sample(of source) (values sample) {
	for _, r := range done {
		if value, ok := r.Figures[of.figure]; ok && r.Case == of.benchCase {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}

// median needs at least one value.
func (s sample) median() float64 { return (s[(len(s)-1)/2] + s[len(s)/2]) / 2 }

func (done results) count(match func(run) bool) (n int) {
	for _, r := range done {
		if match(r) {
			n++
		}
	}
	return n
}

func (done results) verdict() error {
	if invalid := done.count(func(r run) bool { return r.Invalid }); invalid > 0 {
		return fmt.Errorf("%d of %d runs were invalid, and are left out of the table; its notes say why", invalid, len(done))
	}
	return nil
}
