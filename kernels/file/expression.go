package file

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The variables that give a batch's size in expressions.
const (
	sizeVariable   = "n"
	widthVariable  = "w"
	heightVariable = "h"
)

const maxExpressionLength = 200

// An expression is arithmetic on the batch's size and the params. It is worked
// out in exact fractions, so it neither wraps nor rounds unless it says so.
type expression struct {
	key, text string
	line      int
	uses      []string // variables
	cast      element  // the type that the text asks for, as in float(x); none if it does not
	term      term
}

// variables has each value as text, as a case's params do.
type variables map[string]string

// A term returns nil when it divides by zero.
type term func(variables) *big.Rat

var errGrammar = errors.New("use numbers, n, params, + - * / %, ceil(x), floor(x), min(x, y) and max(x, y)")

// parseExpression borrows Go's grammar, which for these operators is C's too.
func parseExpression(text string, known []string) (expression, error) {
	e := expression{text: text}
	if len(text) > maxExpressionLength {
		return e, fmt.Errorf("an expression has at most %d characters", maxExpressionLength)
	}
	tree, err := parser.ParseExpr(text)
	if err != nil || strings.Contains(text, "//") || strings.Contains(text, "/*") {
		return e, errGrammar
	}
	if call, ok := tree.(*ast.CallExpr); ok && len(call.Args) == 1 {
		if cast, ok := elementNamed(strings.Replace(callee(call), "float", "f32", 1)); ok {
			e.cast, tree = cast, call.Args[0]
		}
	}
	e.term, err = e.compile(tree, known)
	return e, err
}

func callee(call *ast.CallExpr) string {
	if name, ok := call.Fun.(*ast.Ident); ok && !call.Ellipsis.IsValid() {
		return name.Name
	}
	return ""
}

// numberPattern leaves out 010, which is 8 in C, and exponents too large to work out.
const numberPattern = `^(0[xob][[:xdigit:]_]+|((0|[1-9][\d_]*)(\.[\d_]*)?|\.\d+)([eE][-+]?\d{1,2})?)$`

func (e *expression) compile(node ast.Expr, known []string) (term, error) {
	switch node := node.(type) {
	case *ast.ParenExpr:
		return e.compile(node.X, known)
	case *ast.BasicLit:
		if regexp.MustCompile(numberPattern).MatchString(node.Value) {
			if x, ok := new(big.Rat).SetString(node.Value); ok {
				return func(variables) *big.Rat { return x }, nil
			}
		}
		return nil, fmt.Errorf("write %s as a plain number, such as 10, 0x1f or 2.5e-3", node.Value)
	case *ast.Ident:
		if !slices.Contains(known, node.Name) {
			return nil, fmt.Errorf("%s is unknown: use %s, or give it numbers under [params]", node.Name, strings.Join(known, ", "))
		}
		e.uses = append(e.uses, node.Name)
		return func(v variables) *big.Rat {
			if whole, err := strconv.ParseInt(v[node.Name], 10, 64); err == nil { // far quicker, for a million combinations
				return new(big.Rat).SetInt64(whole)
			}
			x, _ := new(big.Rat).SetString(v[node.Name]) // only numbers are known
			return x
		}, nil
	case *ast.UnaryExpr:
		if node.Op == token.ADD || node.Op == token.SUB {
			return e.apply(node.Op.String(), known, &ast.BasicLit{Value: "0"}, node.X)
		}
	case *ast.BinaryExpr:
		return e.apply(node.Op.String(), known, node.X, node.Y)
	case *ast.CallExpr:
		return e.apply(callee(node), known, node.Args...)
	}
	return nil, errGrammar
}

func (e *expression) apply(name string, known []string, operands ...ast.Expr) (term, error) {
	op, ok := operations[name]
	if !ok || op.operands != len(operands) {
		return nil, errGrammar
	}
	terms := make([]term, len(operands))
	for i, operand := range operands {
		var err error
		terms[i], err = e.compile(operand, known)
		if err != nil {
			return nil, err
		}
	}
	return func(v variables) *big.Rat {
		var x [2]*big.Rat
		for i, t := range terms {
			x[i] = t(v)
			if x[i] == nil {
				return nil
			}
		}
		if op.divides && x[1].Sign() == 0 {
			return nil
		}
		return op.do(new(big.Rat), x[0], x[1])
	}, nil
}

// An operation may use z for its result.
var operations = map[string]struct {
	operands int
	divides  bool
	do       func(z, x, y *big.Rat) *big.Rat
}{
	"+":     {2, false, (*big.Rat).Add},
	"-":     {2, false, (*big.Rat).Sub},
	"*":     {2, false, (*big.Rat).Mul},
	"/":     {2, true, (*big.Rat).Quo},
	"%":     {2, true, func(z, x, y *big.Rat) *big.Rat { return z.Sub(x, z.Mul(y, floor(z.Quo(x, y)))) }},
	"floor": {1, false, func(_, x, _ *big.Rat) *big.Rat { return floor(x) }},
	"ceil":  {1, false, func(z, x, _ *big.Rat) *big.Rat { return z.Neg(floor(z.Neg(x))) }},
	"min":   {2, false, func(_, x, y *big.Rat) *big.Rat { return slices.MinFunc([]*big.Rat{x, y}, (*big.Rat).Cmp) }},
	"max":   {2, false, func(_, x, y *big.Rat) *big.Rat { return slices.MaxFunc([]*big.Rat{x, y}, (*big.Rat).Cmp) }},
}

func floor(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }
