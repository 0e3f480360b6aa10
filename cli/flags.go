package cli

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/alecthomas/kong"
)

// flagReaders replace the parser's own, which read 010 as eight, name Go's types in
// their errors, and take an empty variable for a value.
func flagReaders() []kong.Option {
	return []kong.Option{
		reader("a whole number", strconv.Atoi),
		reader("a whole number from 0 to 2^64-1", func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) }),
		reader("a number with no unit, such as 75 or 2.5", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }),
		reader("a time with its unit, such as 10s or 5m", time.ParseDuration),
		kong.PostBuild(func(parser *kong.Kong) error { return kong.Visit(parser.Model, skipEmptyVariables) }),
	}
}

func reader[T any](wanted string, parse func(string) (T, error)) kong.Option {
	return kong.TypeMapper(reflect.TypeFor[T](), kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
		if ctx.Scan.Peek().IsEOL() {
			return fmt.Errorf("it needs %s", wanted)
		}
		text := ctx.Scan.Pop().String()
		value, err := parse(text)
		if err != nil {
			return fmt.Errorf("%.40q is not %s", text, wanted)
		}
		target.Set(reflect.ValueOf(value))
		return nil
	}))
}

// skipEmptyVariables is for deployment templates, which give "" for a setting that was left out.
func skipEmptyVariables(node kong.Visitable, next kong.Next) error {
	if flag, ok := node.(*kong.Flag); ok {
		flag.Tag.Envs = slices.DeleteFunc(slices.Clone(flag.Tag.Envs), func(name string) bool {
			value, set := os.LookupEnv(name)
			return set && value == ""
		})
	}
	return next(nil)
}
