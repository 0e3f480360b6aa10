package bundle

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
)

// insertion is text to add before an offset of esbuild's output. Rewriting only adds.
type insertion struct {
	offset int
	text   string
}

// rewriter walks esbuild's output once.
type rewriter struct {
	code       string
	shallow    func(offset int) bool // whether code is known not to recurse without bound
	wrapper    *ast.ArrowFunctionLiteral
	insertions []insertion // at one offset, in the order that they must have
	refusals   []refusal
	keys       map[string]int
	calls      bool // the function being walked has called something
}

func rewrite(code string, shallow func(offset int) bool) *rewriter {
	r := &rewriter{code: code, shallow: shallow, keys: map[string]int{}}
	program, err := parse(code)
	if err != nil {
		r.refuseSyntax(err)
		return r
	}
	// The one statement calls a function that holds all the rest, and whose depth does not count.
	for _, statement := range program.Body {
		if wrapper := wrapperOf(statement); wrapper != nil {
			r.wrapper = wrapper
			r.walk(reflect.ValueOf(wrapper.Body))
		}
	}
	return r
}

func wrapperOf(statement ast.Statement) *ast.ArrowFunctionLiteral {
	if s, ok := statement.(*ast.ExpressionStatement); ok {
		if call, ok := s.Expression.(*ast.CallExpression); ok {
			wrapper, _ := call.Callee.(*ast.ArrowFunctionLiteral)
			return wrapper
		}
	}
	return nil
}

func parse(code string) (*ast.Program, error) {
	return parser.ParseFile(nil, "", code, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
}

// refuseSyntax reports what esbuild passed and the parser does not know.
func (r *rewriter) refuseSyntax(err error) {
	offset, line := 0, ""
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		offset, err = min(max(list[0].Offset, 0), len(r.code)), errors.New(list[0].Message)
		line, _, _ = strings.Cut(r.code[strings.LastIndex(r.code[:offset], "\n")+1:], "\n")
	}
	if strings.Contains(line, "async") || strings.Contains(line, "await") || strings.Contains(line, "import(") {
		r.refuse(offset, codeAsync, noAsync)
	} else {
		r.refuse(offset, "script-syntax", fmt.Sprintf("a module cannot use this syntax (%v); write it another way", err))
	}
}

func offsetOf(at file.Idx) int { return int(at) - 1 }

func (r *rewriter) insert(offset int, text string) {
	r.insertions = append(r.insertions, insertion{offset, named(text)})
}

// walk visits every node under a value. The parser has no walker of its own.
func (r *rewriter) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		r.walk(v.Elem())
	case reflect.Pointer:
		if !v.IsNil() {
			r.visit(v.Interface(), func() { r.walk(v.Elem()) })
		}
	case reflect.Slice:
		for i := range v.Len() {
			r.walk(v.Index(i))
		}
	case reflect.Struct:
		for f, part := range v.Fields() {
			if f.IsExported() && f.Name != "DeclarationList" { // which repeats the body's nodes
				r.walk(part)
			}
		}
	}
}

func (r *rewriter) visit(node any, descend func()) {
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		r.function(n, n.Async, descend)
		return
	case *ast.ArrowFunctionLiteral:
		r.function(n, n.Async, descend)
		return
	case *ast.CallExpression:
		if r.calls = true; r.sort(n, descend) {
			return
		}
	case *ast.ObjectLiteral:
		r.object(n)
		return
	case *ast.NewExpression:
		r.calls = true
	case *ast.TemplateLiteral:
		r.calls = r.calls || n.Tag != nil
	case *ast.ThrowStatement:
		r.insert(offsetOf(n.Throw)+len("throw"), fmt.Sprintf(" @thrown = %d,", offsetOf(n.Throw)))
	case *ast.BlockStatement:
		r.placeLoops(n.List)
	case *ast.SwitchStatement:
		for _, branch := range n.Body {
			r.placeLoops(branch.Consequent)
		}
	default:
		r.check(node)
	}
	descend()
}

// placeLoops puts a statement before each loop. A stack gives a loop that is stopped
// at its top the line of the statement before, which is then the loop's own.
func (r *rewriter) placeLoops(statements []ast.Statement) {
	for _, statement := range statements {
		switch statement.(type) {
		case *ast.ForStatement, *ast.WhileStatement, *ast.DoWhileStatement, *ast.LabelledStatement:
			r.insert(offsetOf(statement.Idx0()), "@thrown = -1; ")
		}
	}
}

func (r *rewriter) check(node any) {
	switch n := node.(type) {
	case *ast.Identifier:
		r.checkGlobal(offsetOf(n.Idx), n.Name.String())
	case *ast.DotExpression:
		r.checkName(offsetOf(n.Identifier.Idx), n.Identifier.Name.String(), bannedMethods)
	case *ast.BracketExpression:
		if key, ok := n.Member.(*ast.StringLiteral); ok {
			r.checkName(offsetOf(key.Idx), key.Value.String(), bannedMethods)
		}
	case *ast.BinaryExpression:
		if n.Operator == token.EXPONENT {
			r.refuse(offsetOf(n.Right.Idx0()), codeNondeterministic, noPower)
		}
	case *ast.AssignExpression:
		if n.Operator == token.EXPONENT {
			r.refuse(offsetOf(n.Right.Idx0()), codeNondeterministic, noPower)
		}
	case *ast.PropertyShort:
		r.keys[n.Name.Name.String()] = offsetOf(n.Name.Idx)
	case *ast.PropertyKeyed:
		if key, ok := n.Key.(*ast.StringLiteral); ok {
			r.keys[key.Value.String()] = offsetOf(key.Idx)
		}
	}
}

// function counts the depth of a function's calls. One that calls nothing adds
// at most one level, and is spared the cost. So is a generator, which holds no
// depth while it is suspended, and what is shallow. The engine's own limit stops what recurses unseen.
func (r *rewriter) function(node ast.Node, async bool, descend func()) {
	if async {
		r.refuse(offsetOf(node.Idx0()), codeAsync, noAsync)
	}
	outer, opening := r.calls, len(r.insertions)
	r.calls, r.insertions = false, append(r.insertions, insertion{})
	descend()
	counted := r.calls
	r.calls = outer
	var body ast.Node
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		body, counted = n.Body, counted && !n.Generator
	case *ast.ArrowFunctionLiteral:
		body = n.Body
	}
	if !counted || r.shallow(offsetOf(body.Idx0())) {
		return
	}
	enter, leave := named(fmt.Sprintf("if (++@depth > %d) @tooDeep(%[1]d); try {", maxDepth)), "} finally { @depth--; }"
	if block, ok := body.(*ast.BlockStatement); ok {
		r.insertions[opening] = insertion{offsetOf(block.LeftBrace) + 1, enter}
		r.insert(offsetOf(block.RightBrace), leave)
		return
	}
	arrow := strings.LastIndex(r.code[:offsetOf(body.Idx0())], "=>")
	r.insertions[opening] = insertion{arrow + len("=>"), " {" + enter + " return ("}
	r.insert(offsetOf(node.Idx1()), ");"+leave+"}")
}

// beforeOperand matches what can lie between three dots and the span of their operand.
var beforeOperand = regexp.MustCompile(`^\.{3}(?:[\s(]|/\*(?s:.*?)\*/|//.*\n)*$`)

// object wraps what a literal spreads, since QuickJS copies nothing from a string, and other engines its characters.
func (r *rewriter) object(literal *ast.ObjectLiteral) {
	for _, property := range literal.Value {
		spread, wraps := property.(*ast.SpreadElement)
		if wraps {
			start := offsetOf(spread.Idx0())
			dots := strings.LastIndex(r.code[:start], "...")
			for dots > 0 && !beforeOperand.MatchString(r.code[dots:start]) {
				dots = strings.LastIndex(r.code[:dots], "...")
			}
			r.insert(dots+len("..."), "@spread(")
		}
		r.walk(reflect.ValueOf(property))
		if wraps {
			// The parser ends an operand early at a name with escapes in it, and before the parentheses of new Map().
			end := offsetOf(spread.Idx1())
			r.insert(end+strings.IndexAny(r.code[end:], ",) \n"), ")")
		}
	}
}

// sort sends a call of sort or toSorted to the one fixed algorithm, and says whether it was one.
func (r *rewriter) sort(call *ast.CallExpression, descend func()) bool {
	method, ok := call.Callee.(*ast.DotExpression)
	if !ok {
		return false
	}
	wrap := "@sorter("
	if inner, ok := method.Left.(*ast.DotExpression); !isSort(method) && (!ok || !isSort(inner)) {
		return false
	} else if !isSort(method) { // as in Array.prototype.sort.call(list, order)
		wrap = "@fixed("
	}
	if _, isSuper := method.Left.(*ast.SuperExpression); isSuper {
		return false
	}
	// The parser leaves a node's leading parentheses out of its span.
	end := strings.LastIndex(r.code[:offsetOf(method.Identifier.Idx)], ".")
	start := offsetOf(method.Left.Idx0())
	for tries := strings.Count(r.code[start:end], ")"); !isExpression(r.code[start:end]); tries-- {
		if start = strings.LastIndex(r.code[:start], "("); tries == 0 || start < 0 {
			r.refuse(end, "script-syntax", "the bundler cannot tell what is sorted here; put it in a variable first")
			return false
		}
	}
	r.insert(start, wrap)
	descend()
	r.insert(end, ")")
	return true
}

func isSort(method *ast.DotExpression) bool {
	return method.Identifier.Name == "sort" || method.Identifier.Name == "toSorted"
}

func isExpression(code string) bool {
	_, err := parse("(class extends Object { *method() { [" + code + "\n]; } })")
	return err == nil
}
