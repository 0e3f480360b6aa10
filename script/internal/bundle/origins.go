package bundle

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/sametick/sametick/script/check"
)

// origins leads from the bundle's code back to the linked code that esbuild wrote,
// and from there to the author's.
type origins struct {
	linked                 string
	sourceMap              *sourcemap.Consumer
	source                 Source
	insertions             []insertion // by offset
	linkedLines, codeLines []int       // the offset at which each starts
}

func newOrigins(linked string, sourceMap []byte, source Source) (*origins, error) {
	parsed, err := sourcemap.Parse("", sourceMap)
	return &origins{linked: linked, sourceMap: parsed, source: source, linkedLines: lineStarts(linked)}, err
}

func lineStarts(text string) (starts []int) {
	at := 0
	for line := range strings.Lines(text) {
		starts, at = append(starts, at), at+len(line)
	}
	return starts
}

// insert returns the linked code with the insertions made.
func (o *origins) insert(insertions []insertion) string {
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.offset, b.offset) })
	var code strings.Builder
	done := 0
	for _, next := range insertions {
		code.WriteString(o.linked[done:next.offset])
		code.WriteString(next.text)
		done = next.offset
	}
	code.WriteString(o.linked[done:])
	o.insertions, o.codeLines = insertions, lineStarts(code.String())
	return code.String()
}

func (o *origins) ofCode(line, column int) check.Position {
	if line < 1 || line > len(o.codeLines) {
		return check.Position{}
	}
	offset := o.codeLines[line-1] + max(column, 1) - 1
	for _, made := range o.insertions {
		if made.offset >= offset {
			break
		}
		offset = max(made.offset, offset-len(made.text))
	}
	return o.ofLinked(offset)
}

// mapping is what the source map says of an offset. It has a name only for what was renamed.
func (o *origins) mapping(offset int) (file, name string, original int) {
	if offset < 0 || offset >= len(o.linked) {
		return "", "", 0
	}
	line, _ := slices.BinarySearch(o.linkedLines, offset+1)
	start := o.linkedLines[line-1]
	// An indent has no mapping of its own, and would take the line before's.
	indent := len(o.linked[start:]) - len(strings.TrimLeft(o.linked[start:], " "))
	file, name, original, _, _ = o.sourceMap.Source(line, max(offset-start, indent))
	return file, name, original
}

func (o *origins) ofLinked(offset int) check.Position {
	file, _, original := o.mapping(offset)
	file, inGame := strings.CutPrefix(file, gameTree+":")
	if !inGame {
		return check.Position{}
	}
	if plain, err := url.PathUnescape(file); err == nil {
		file = plain
	}
	return check.Position{File: o.source.Name(file), Line: original}
}

// inPhysics says that an offset is in the SDK's physics, which calls none of a module's functions, and whose speed a
// rollback depends on.
func (o *origins) inPhysics(offset int) bool {
	file, _, _ := o.mapping(offset)
	return strings.HasPrefix(file, sdkTree+":sim/physics/")
}
