package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

const module = "github.com/playout/playout/"

// layers is the list in docs/architecture.md, from the top. A package is in the first layer whose pattern matches it.
var layers = []string{
	`^(cmd|examples|results/cmd|internal/testkit/project)\b`,
	`^internal/(cli|clustercli)\b`,
	`^bench\b`,
	`^fuzz\b`,
	`^internal/`,
	`^gen/`,
	`^solver/`,
	`^sim/(wumpus|battleship|warrior|doom|maze)\b`,
	`^sim/match\b`,
	`^sim$`,
	`^(stats|board|rng)$`,
}

// Any layer may use these, and they use none.
var leaves = []string{"internal/textio", "internal/testkit/testenv"}

func layerOf(dir string) int {
	if dir == "internal/shipline" { // shared by a game and its solver
		dir = "board"
	}
	if dir == "internal/mazelogic" { // shared by a solver and a generator, so Go does not let it live below either
		dir = "solver/"
	}
	if slices.Contains(leaves, dir) {
		return len(layers)
	}
	return slices.IndexFunc(layers, func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(dir) })
}

type goPackage struct {
	imports                  []string
	hasComment, hasAnExample bool
}

func packages(t *testing.T) map[string]*goPackage {
	root, found := testenv.Root(t), map[string]*goPackage{}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		dir := path.Dir(filepath.ToSlash(name[len(root)+1:]))
		if found[dir] == nil {
			found[dir] = &goPackage{}
		}
		found[dir].add(file, strings.HasSuffix(name, "_test.go"))
		return nil
	})
	if err != nil || len(found) == 0 {
		t.Fatal("no packages: ", err)
	}
	return found
}

func (p *goPackage) add(file *ast.File, isTest bool) {
	if isTest {
		p.hasAnExample = p.hasAnExample || slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			function, ok := decl.(*ast.FuncDecl)
			return ok && strings.HasPrefix(function.Name.Name, "Example")
		})
		return
	}
	p.hasComment = p.hasComment || file.Doc != nil
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if dir, ours := strings.CutPrefix(imported, module); ours {
			p.imports = append(p.imports, dir)
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	for dir, p := range packages(t) {
		if layerOf(dir) < 0 {
			t.Errorf("%s is in no layer", dir)
		}
		for _, imported := range p.imports {
			if layerOf(imported) < layerOf(dir) {
				t.Errorf("%s imports %s, which is above it", dir, imported)
			}
			if strings.HasPrefix(dir, "examples/") && strings.Contains(imported, "internal") {
				t.Errorf("%s imports %s, which users cannot", dir, imported)
			}
		}
	}
}

func TestEachPackageExplainsItself(t *testing.T) {
	for dir, p := range packages(t) {
		if !p.hasComment {
			t.Errorf("%s has no package comment", dir)
		}
		if public := layerOf(dir) > 0 && !strings.Contains(dir, "internal"); public && !p.hasAnExample {
			t.Errorf("%s has no example", dir)
		}
	}
}
