package quickjs

import (
	"math/bits"
	"regexp"
	"strings"

	lib "modernc.org/libquickjs"
)

const (
	itemsPerStep = 16
	// endless is more items than any budget pays for.
	endless = 1 << 48
	// patience is the most items that a search may go through on credit: about a tenth of a second's.
	patience = 1 << 24
)

// tariff is how a built-in's work grows with its data.
type tariff uint8

const (
	linear    tariff = iota // in its receiver, its arguments and its result; so one that is not listed is never too cheap
	joining                 // the same, and it takes any argument for a list
	constant                // whatever it is given
	keyed                   // in the text of its first argument
	calling                 // it calls for each item, which is a step already
	copying                 // in its result
	searching               // in its receiver, times the text that it looks for
	finding                 // the same, but only as far as what it found
	sorting
	flattening
	matching
	quadratic // in its text
)

// tariffs go by a built-in's name, since the methods of one name work alike in every class.
var tariffs = func() map[string]tariff {
	byName := map[string]tariff{}
	for t, names := range map[tariff]string{
		constant: "push pop at charAt charCodeAt codePointAt subarray next return throw call bind valueOf test isArray isView getPrototypeOf " +
			"hasOwn hasOwnProperty defineProperty getOwnPropertyDescriptor Boolean DataView Proxy [Symbol.iterator] [Symbol.hasInstance] " +
			"abs floor ceil round trunc sign sqrt fround imul min max",
		joining:    "concat",
		keyed:      "get set has add delete startsWith endsWith",
		calling:    "forEach map filter some every find findIndex findLast findLastIndex reduce reduceRight",
		copying:    "slice substring substr keys values entries",
		searching:  "includes lastIndexOf split replace replaceAll",
		finding:    "indexOf",
		sorting:    "sort toSorted",
		flattening: "flat",
		matching:   "exec",
		quadratic:  "normalize BigInt",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = t
		}
	}
	return byName
}()

var accessor = regexp.MustCompile(`^[gs]et( |Int|Uint|Float|Big)`)

func tariffNamed(name string) tariff {
	t, listed := tariffs[name]
	if !listed && accessor.MatchString(name) {
		return constant
	}
	return t
}

// bill is one call of a built-in.
type bill struct {
	r      *Runtime
	tariff tariff
	this   Value
	args   Args
}

var backreference = regexp.MustCompile(`\\[1-9k]`)

// before is the items to pay for before the call, which is all that could make it take long.
func (b bill) before() int {
	first := b.args.At(0)
	items := b.r.unseenHoles(b.this)
	switch b.tariff {
	case linear, joining:
		items += b.this.size()
		for _, arg := range b.args {
			// A dictionary may have any value under "length", so only a list answers for its own.
			if items += arg.size(); b.tariff == joining || arg.isA(lib.EJS_CLASS_ARRAY) {
				items = min(items+b.r.unseenHoles(arg), endless)
			}
		}
	case keyed:
		if first.IsString() || b.this.IsObject() && b.this.object().F__ccgo16&fastArray != 0 { // as in a typed array's set
			items += first.size()
		}
	case searching, finding:
		if worst := b.search(b.this.size()); b.tariff == searching || worst > patience {
			items += worst
		}
	case sorting:
		count, text := b.this.size(), 0
		for _, item := range b.this.values() {
			text += textSize(item)
		}
		items += (count + text/itemsPerStep) * bits.Len(uint(count))
	case flattening:
		depth, given := first.Number()
		if !given && !first.IsUndefined() {
			depth = endless
		}
		items += b.r.nested(b.this, max(depth, 1), 0)
	case quadratic:
		length := textSize(b.this) + textSize(first)
		items += length * length / itemsPerStep
	case matching:
		// The engine counts its moves, but one move compares a whole backreference.
		const harmless = 1 << 14
		if length := textSize(first); length > harmless && backreference.MatchString(b.r.View(b.this.pattern())) {
			items += length * length
		}
	}
	return items
}

// after is the items to pay for once the result is known. The memory limit bounds them.
func (b bill) after(result Value) int {
	switch b.tariff {
	case linear, joining, copying, searching:
		if !result.Is(b.this) {
			return result.size()
		}
	case finding:
		from, _ := b.args.At(1).Number()
		end, _ := result.Number()
		if length := b.this.size(); b.search(length) <= patience {
			if end < 0 {
				end = float64(length)
			}
			if from > 0 {
				end -= min(from, end)
			}
			return b.search(int(min(end, float64(length))))
		}
	}
	return 0
}

func (b bill) search(length int) int { return length * (1 + textSize(b.args.At(0))/itemsPerStep) }

func textSize(v Value) int {
	if !v.IsString() {
		return 0
	}
	return v.size()
}

// nested counts the items that flat visits. An array can be reached by many paths, so it gives up past patience.
func (r *Runtime) nested(array Value, depth float64, level int) int {
	const deepest = 256
	if level > deepest {
		return endless
	}
	items := array.values()
	count := len(items)
	for _, item := range items {
		if depth >= 1 && item.isA(lib.EJS_CLASS_ARRAY) {
			if count += itemsPerStep + r.unseenHoles(item) + r.nested(item, depth-1, level+1); count > patience {
				return endless
			}
		}
	}
	return count
}
