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

const module = "github.com/playout/playout"

// layers is the list in docs/architecture.md, from the top.
var layers = []string{
	`^(cmd|examples/|results|internal/testkit/(project|pythonpackage|builtin|scripttest|landscape|released))\b`,
	`^(cluster|internal/cluster)\b`,
	`^\.$`,
	`^internal/cli\b`,
	`^bench\b`,
	`^examples$`,
	`^(fuzz|internal/enginefuzz)\b`,
	`^games/`,
	`^internal/(job|tune|checkpoint|store|report|site|outside|cmdkit)\b`,
	`^catalog\b`,
	`^internal/(registry|serve|trial|extern|botref|botprofile)\b`,
	`^gen/`,
	`^(solver/|internal/(maze(logic|verdict)|shipwary)$)`,
	`^sim/(wumpus|battleship|warrior|doom|maze)\b`,
	`^(sim/match|internal/searchtree|internal/testkit/toygame)\b`,
	`^internal/measure$`,
	`^sim$`,
	`^internal/tabular$`,
	`^(stats|board|rng|internal/shipline)$`,
	`^internal/(textio|program|canvas|testkit/(testenv|devserver))$`,
}

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(dir) })
}

type goPackage struct {
	imports, literals, exported []string
	hasComment, hasAnExample    bool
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
			p.imports = append(p.imports, path.Clean("./"+dir))
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			p.literals = append(p.literals, text)
		}
		return true
	})
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.IsExported() {
			p.exported = append(p.exported, function.Name.Name)
		} else if group, ok := decl.(*ast.GenDecl); ok {
			p.addExported(group)
		}
	}
}

func (p *goPackage) addExported(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		var names []*ast.Ident
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			names = spec.Names
		case *ast.TypeSpec:
			names = append(names, spec.Name)
		}
		for _, name := range names {
			if name.IsExported() {
				p.exported = append(p.exported, name.Name)
			}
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

func TestSharedCodeKnowsNoGame(t *testing.T) {
	all := packages(t)
	shared := regexp.MustCompile(`^(\.$|catalog|cluster|internal/(cli|cluster|job|checkpoint|store|report|site|cmdkit|registry|serve|extern|botref))`)
	ofAGame := regexp.MustCompile(`^(games/|gen/|solver/|sim/(wumpus|battleship|warrior|doom|maze)|internal/(maze|ship))`)
	for dir, p := range all {
		if !shared.MatchString(dir) {
			continue
		}
		for _, imported := range p.imports {
			if ofAGame.MatchString(imported) && imported != "solver/mcts" {
				t.Errorf("%s imports %s", dir, imported)
			}
		}
		for _, text := range p.literals {
			if all["games/"+text] != nil {
				t.Errorf("%s names the game %s", dir, text)
			}
		}
	}
}

func TestEachFrontEndExportsOneValue(t *testing.T) {
	for dir, p := range packages(t) {
		if path.Dir(dir) == "games" && !slices.Equal(p.exported, []string{"Game"}) {
			t.Errorf("%s exports %v", dir, p.exported)
		}
	}
}

func TestEachPackageExplainsItself(t *testing.T) {
	for dir, p := range packages(t) {
		if !p.hasComment {
			t.Errorf("%s has no package comment", dir)
		}
		if public := layerOf(dir) > 0 && !strings.Contains(dir, "internal") && !strings.HasPrefix(dir, "games/") && dir != "examples"; public && !p.hasAnExample {
			t.Errorf("%s has no example", dir)
		}
	}
}
