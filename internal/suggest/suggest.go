// Package suggest finds what a user meant by a name that is not known.
package suggest

import (
	"fmt"
	"strings"
)

// Hint ends an error about an unknown name: with the nearest known one if it
// is near enough to be a slip, and otherwise with them all.
func Hint(name string, known []string) string {
	best, least := "", len(name)/2+1
	for _, candidate := range known {
		if d := distance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "choose from " + strings.Join(known, ", ")
}

// Near says whether a name could be a slip for a known one.
func Near(name, known string) bool {
	return distance(strings.ToLower(name), strings.ToLower(known)) <= len(name)/2
}

// distance counts the single-byte edits that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, diagonal+1, row[j]+1)
		}
	}
	return row[len(b)]
}
