package file

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/kernels"
)

const (
	constraintsKey = "constraints"
	maxConstraints = 64
)

// A condition is true or false of the params' values. A comparison that divides by zero is false.
type condition func(variables) bool

var errCondition = errors.New(`compare params with == != < <= > or >=, and join comparisons with && || and !, as in "BX * BY >= 32 && BX * BY <= 1024"`)

// isConstraints tells the key from a param of that name, so that it may stand under [params] too.
func isConstraints(v *value) bool {
	return v.key == constraintsKey && len(v.list()) > 0 && v.list()[0].kind == unstable.String
}

// constraints reads those at the top of the file, and those under [params].
func (r *reader) constraints(root *value, params []param) (list []kernels.Constraint, line int) {
	items := root.get(constraintsKey).list()
	if v := root.get("params").get(constraintsKey); v != nil && isConstraints(v) {
		items = slices.Concat(items, v.list())
	}
	if len(items) > maxConstraints {
		r.fail(items[0], "there are %d constraints, and a file takes at most %d", len(items), maxConstraints)
	}
	for _, v := range items {
		c, err := parseConstraint(r.word(v).text, params)
		if err != nil {
			r.fail(v, "the constraint %q: %v", v.text, err)
		}
		list, line = append(list, c), items[0].line
	}
	return list, line
}

// A constraintParser gathers the params that a constraint uses.
type constraintParser struct {
	expression
	params  []param
	numeric []string
}

func parseConstraint(text string, params []param) (kernels.Constraint, error) {
	if len(text) > maxExpressionLength {
		return kernels.Constraint{}, fmt.Errorf("it may have at most %d characters", maxExpressionLength)
	}
	tree, err := parser.ParseExpr(strings.ReplaceAll(text, "'", `"`))
	if err != nil || strings.Contains(text, "//") || strings.Contains(text, "/*") {
		return kernels.Constraint{}, errCondition
	}
	p := &constraintParser{params: params}
	for _, param := range params {
		if param.numeric {
			p.numeric = append(p.numeric, param.text)
		}
	}
	for node := range ast.Preorder(tree) {
		if name, ok := node.(*ast.Ident); ok && name.Name == sizeVariable {
			return kernels.Constraint{}, errors.New("a constraint cannot depend on the size, since a combination is measured at every size")
		}
	}
	holds, err := p.condition(tree)
	if errors.Is(err, errGrammar) {
		err = errCondition
	}
	return kernels.Constraint{Params: p.uses, Holds: func(values map[string]string) bool { return holds(values) }}, err
}

func (p *constraintParser) condition(node ast.Expr) (condition, error) {
	switch node := ast.Unparen(node).(type) {
	case *ast.UnaryExpr:
		if node.Op == token.NOT {
			inner, err := p.condition(node.X)
			return func(v variables) bool { return !inner(v) }, err
		}
	case *ast.BinaryExpr:
		if node.Op != token.LAND && node.Op != token.LOR {
			return p.comparison(node)
		}
		left, err := p.condition(node.X)
		if err != nil {
			return nil, err
		}
		right, err := p.condition(node.Y)
		if node.Op == token.LAND {
			return func(v variables) bool { return left(v) && right(v) }, err
		}
		return func(v variables) bool { return left(v) || right(v) }, err
	case *ast.Ident: // a switch, as in C
		return p.comparison(&ast.BinaryExpr{X: node, Op: token.NEQ, Y: &ast.BasicLit{Value: "0"}})
	}
	return nil, errCondition
}

// comparisons says whether each holds where its left side is less, equal and greater.
var comparisons = map[token.Token][3]bool{
	token.LSS: {true, false, false}, token.LEQ: {true, true, false}, token.EQL: {false, true, false},
	token.NEQ: {true, false, true}, token.GEQ: {false, true, true}, token.GTR: {false, false, true},
}

func (p *constraintParser) comparison(node *ast.BinaryExpr) (condition, error) {
	holds, known := comparisons[node.Op]
	if !known {
		return nil, errCondition
	}
	if p.isText(node.X) || p.isText(node.Y) {
		return p.textComparison(node)
	}
	left, err := p.compile(node.X, p.numeric)
	if err != nil {
		return nil, err
	}
	right, err := p.compile(node.Y, p.numeric)
	return func(v variables) bool {
		x, y := left(v), right(v)
		return x != nil && y != nil && holds[x.Cmp(y)+1]
	}, err
}

// paramAt returns nil unless a node is a param's name.
func (p *constraintParser) paramAt(node ast.Expr) *param {
	if name, ok := ast.Unparen(node).(*ast.Ident); ok {
		if i := slices.IndexFunc(p.params, func(q param) bool { return q.text == name.Name }); i >= 0 {
			return &p.params[i]
		}
	}
	return nil
}

func (p *constraintParser) isText(node ast.Expr) bool {
	literal, isLiteral := ast.Unparen(node).(*ast.BasicLit)
	named := p.paramAt(node)
	return isLiteral && literal.Kind == token.STRING || named != nil && !named.numeric
}

// textComparison holds a param against another, or against one of its own values.
func (p *constraintParser) textComparison(node *ast.BinaryExpr) (condition, error) {
	left, other := p.paramAt(node.X), node.Y
	if left == nil {
		left, other = p.paramAt(node.Y), node.X
	}
	equal := node.Op == token.EQL
	if left == nil || !equal && node.Op != token.NEQ {
		return nil, errors.New("text can only be held against a param, with == or !=, as in T == 'half'")
	}
	p.uses = append(p.uses, left.text)
	if right := p.paramAt(other); right != nil {
		p.uses = append(p.uses, right.text)
		return func(v variables) bool { return (v[left.text] == v[right.text]) == equal }, nil
	}
	var text string
	if literal, ok := ast.Unparen(other).(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value)
	}
	if !slices.Contains(left.values, text) {
		return nil, fmt.Errorf("compare %s with one of its values, in quotes: '%s'", left.text, strings.Join(left.values, "', '"))
	}
	return func(v variables) bool { return (v[left.text] == text) == equal }, nil
}
