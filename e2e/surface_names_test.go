package e2e

import (
	"go/importer"
	gotoken "go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// addGoNames adds what is exported by the packages that the manual offers to other programs.
func (s surface) addGoNames(t testing.TB) {
	public := []string{"opine/infer", "opine/infer/multilingual", "opine/schemas", "opine/schemas/clickhouse"}
	exports := map[string]string{}
	for line := range strings.Lines(tool(t, testenv.Root(), nil,
		append([]string{"go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(gotoken.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, path := range public {
		pkg, err := compiled.Import(path)
		testenv.Check(t, err)
		for _, name := range pkg.Scope().Names() {
			s.addGoName(path, pkg.Scope().Lookup(name))
		}
	}
}

func (s surface) addGoName(owner string, object types.Object) {
	if !object.Exported() {
		return
	}
	name := owner + "." + object.Name()
	if function, ok := object.(*types.Func); ok &&
		strings.Contains(types.TypeString(function.Signature().Params(), nil), "opine/internal/") {
		return // Another module cannot name its arguments.
	}
	switch object := object.(type) {
	case *types.Const:
		s.add("go %s %s = %s", name, spellType(object.Type()), object.Val())
	case *types.TypeName:
		if fields, ok := object.Type().Underlying().(*types.Struct); ok {
			s.add("go %s struct", name)
			for field := range fields.Fields() {
				s.addGoName(name, field)
			}
		} else {
			s.add("go %s type %s", name, spellType(object.Type().Underlying()))
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			s.addGoName(name, method.Obj())
		}
	default:
		s.add("go %s %s", name, spellType(object.Type()))
	}
}

// spellType leaves out the names of a function's parameters, which no caller sees.
func spellType(of types.Type) string {
	if function, ok := of.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var variables []*types.Var
			for variable := range tuple.Variables() {
				variables = append(variables, types.NewParam(gotoken.NoPos, nil, "", variable.Type()))
			}
			return types.NewTuple(variables...)
		}
		of = types.NewSignatureType(nil, nil, nil, unnamed(function.Params()), unnamed(function.Results()),
			function.Variadic())
	}
	return types.TypeString(of, (*types.Package).Name)
}
