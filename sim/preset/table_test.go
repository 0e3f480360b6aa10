package preset

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

// tableIn returns the name, default and range in each row of the first table under a preset's heading.
func tableIn(page, name string) (rows []string) {
	_, section, _ := strings.Cut(strings.ReplaceAll(page, "\r\n", "\n"), "\n## `"+name+"`\n")
	_, table, _ := strings.Cut(section, "|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.Lines(table) {
		if cells := strings.Split(row, " | "); len(cells) > 3 {
			rows = append(rows, strings.Join(cells[:3], " | "))
		}
	}
	return rows
}

func TestTheTablesInTheDocsAreTheCodes(t *testing.T) {
	page, err := os.ReadFile("../../docs/presets.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, table := range map[string][]param{"topdown": topdownParams(), "firstperson": firstpersonParams(), "vehicle": vehicleParams()} {
		var want []string
		for _, p := range table {
			want = append(want, fmt.Sprintf("| `%s` | %s | %s", p.name, strconv.FormatFloat(p.fallback, 'f', -1, 64), p.span()))
		}
		if got, want := strings.Join(tableIn(string(page), name), "\n"), strings.Join(want, "\n"); got != want {
			t.Errorf("the table of %s has\n%s\nand the code\n%s", name, got, want)
		}
	}
}
