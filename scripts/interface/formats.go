package main

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path"
	"reflect"
	"regexp"
	"strings"
)

// The names by which the code marks what it sends.
var (
	codeName    = regexp.MustCompile(`^[cC]ode([A-Z].*|s)?$`)
	codeText    = regexp.MustCompile(`^\$?[a-z][a-z0-9_-]*$`)
	versionName = regexp.MustCompile(`^([pP]rotocol|[vV]ersion|[a-z]+Version|format|contract)$`)
	routeText   = regexp.MustCompile(`^(GET|POST|PUT|PATCH|DELETE|OPTIONS) /\S*$`)
)

// scanner finds what crosses a socket or a pipe in one package's code.
type scanner struct {
	*source
	found record
	pkg   string
	// ranged are the variables of loops over literals, with what each stands for in turn.
	ranged map[types.Object][]ast.Expr
}

// formats lists JSON keys, routes, codes and the formats' versions.
func (s *source) formats() record {
	found := record{"json": {}, "routes": {}, "codes": {}, "versions": {}}
	for _, p := range s.packages {
		if p.name == "internal/template" { // it writes other tools' files
			continue
		}
		sc := &scanner{s, found, p.name, map[types.Object][]ast.Expr{}}
		for _, file := range p.files {
			ast.PreorderStack(file, nil, sc.visit)
		}
	}
	return found
}

func (sc *scanner) visit(node ast.Node, above []ast.Node) bool {
	switch node := node.(type) {
	case *ast.StructType:
		if s := structOf(sc.info.TypeOf(node)); tagged(s) {
			sc.keys(sc.pkg+"."+nameOf(above), s, 0)
		}
	case *ast.RangeStmt:
		sc.loop(node)
	case *ast.CallExpr:
		sc.call(node)
	case *ast.CompositeLit:
		sc.literal(node)
	case *ast.ValueSpec:
		for i, value := range node.Values {
			sc.define(node.Names[i], value)
		}
	case *ast.AssignStmt:
		if name, ok := node.Lhs[0].(*ast.Ident); ok {
			sc.define(name, node.Rhs[0])
		}
		for i, value := range node.Rhs {
			if field, ok := node.Lhs[i].(*ast.SelectorExpr); ok && codeName.MatchString(field.Sel.Name) {
				sc.note("code", value)
			}
		}
	case *ast.BasicLit:
		if _, joined := above[len(above)-1].(*ast.BinaryExpr); !joined {
			for _, text := range sc.texts(node) {
				if routeText.MatchString(text) {
					sc.route(text)
				}
			}
		}
	}
	return true
}

// nameOf is the innermost type or function among a node's ancestors.
func nameOf(above []ast.Node) (name string) {
	for _, node := range above {
		switch node := node.(type) {
		case *ast.TypeSpec:
			name = node.Name.Name
		case *ast.FuncDecl:
			name = node.Name.Name
		}
	}
	return name
}

func tagged(s *types.Struct) bool {
	for i := range s.NumFields() {
		if key := reflect.StructTag(s.Tag(i)).Get("json"); key != "" && key != "-" {
			return true
		}
	}
	return false
}

// keys also lists those of each struct within that has no tags, and so no lines of its own.
func (sc *scanner) keys(owner string, s *types.Struct, depth int) {
	const maxDepth = 4 // a struct may hold its own kind
	for i := range s.NumFields() {
		field := s.Field(i)
		key, options, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		if inner := structOf(field.Type()); field.Embedded() && key == "" && inner != nil {
			sc.keys(owner, inner, depth)
		} else if field.Exported() && key != "-" {
			name, kind, item := owner+" "+cmp.Or(key, field.Name()), valueKind(field.Type()), field.Type()
			sc.found["json"].add("%s: %s", name, strings.TrimSpace(kind+" "+options))
			if list, ok := item.Underlying().(interface{ Elem() types.Type }); ok {
				item = list.Elem()
			}
			if inner := structOf(item); strings.HasSuffix(kind, "object") && inner != nil && !tagged(inner) && depth < maxDepth {
				sc.keys(name, inner, depth+1)
			}
		}
	}
}

func (sc *scanner) loop(loop *ast.RangeStmt) {
	literal, ok := loop.X.(*ast.CompositeLit)
	if !ok {
		return
	}
	bind := func(variable, value ast.Expr) {
		if name, ok := variable.(*ast.Ident); ok {
			sc.ranged[sc.info.ObjectOf(name)] = append(sc.ranged[sc.info.ObjectOf(name)], value)
		}
	}
	for _, item := range literal.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			bind(loop.Key, pair.Key)
			item = pair.Value
		}
		bind(loop.Value, item)
	}
}

// texts are the strings that an expression stands for, as far as constants and literals say.
func (sc *scanner) texts(e ast.Expr) (texts []string) {
	if value := sc.info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return []string{constant.StringVal(value)}
	}
	var each []ast.Expr
	switch e := e.(type) {
	case *ast.Ident:
		each = sc.ranged[sc.info.ObjectOf(e)]
	case *ast.CompositeLit:
		each = e.Elts
	case *ast.BinaryExpr:
		for _, left := range sc.texts(e.X) {
			for _, right := range sc.texts(e.Y) {
				if e.Op == token.ADD {
					texts = append(texts, left+right)
				}
			}
		}
	}
	for _, item := range each {
		texts = append(texts, sc.texts(item)...)
	}
	return texts
}

// route leaves out the files of the engine's own pages.
func (sc *scanner) route(pattern string) {
	if path.Ext(pattern) == "" {
		sc.found["routes"].add("%s %s", sc.pkg, pattern)
	}
}

func (sc *scanner) note(kind string, e ast.Expr) {
	for _, text := range sc.texts(e) {
		if codeText.MatchString(text) {
			sc.found["codes"].add("%s %s", kind, text)
		}
	}
}

func (sc *scanner) call(call *ast.CallExpr) {
	signature, ok := sc.info.TypeOf(call.Fun).(*types.Signature)
	if !ok {
		return
	}
	for i := range min(len(call.Args), signature.Params().Len()) {
		switch parameter := signature.Params().At(i); {
		case codeName.MatchString(parameter.Name()):
			sc.note("code", call.Args[i])
		case parameter.Name() == "pattern" && parameter.Pkg().Path() == "net/http":
			for _, pattern := range sc.texts(call.Args[i]) {
				sc.route(pattern)
			}
		}
	}
}

func (sc *scanner) literal(literal *ast.CompositeLit) {
	s := structOf(sc.info.TypeOf(literal))
	for i := 0; s != nil && i < len(literal.Elts); i++ {
		name, value := s.Field(i).Name(), literal.Elts[i]
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			name, value = types.ExprString(pair.Key), pair.Value
		}
		if codeName.MatchString(name) {
			sc.note("code", value)
		} else if name == "Event" {
			sc.note("line", value)
		}
	}
}

func (sc *scanner) define(name *ast.Ident, value ast.Expr) {
	if codeName.MatchString(name.Name) {
		sc.note("code", value)
	}
	if name.Name == "projectKeys" { // no struct has them as tags
		for _, key := range sc.texts(value) {
			sc.found["json"].add("sametick.json has the key %s", key)
		}
	}
	c, ok := sc.info.Defs[name].(*types.Const)
	switch {
	case !ok:
	case c.Val().Kind() == constant.Int && versionName.MatchString(name.Name):
		sc.found["versions"].add("%s.%s: %s", sc.pkg, name.Name, c.Val())
	case c.Val().Kind() == constant.String && strings.HasPrefix(constant.StringVal(c.Val()), "$"): // such as the engine's events
		sc.note("name", value)
	}
}
