package botref

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// maxEntryFiles limits the files of one entry, which are all hashed whenever it starts.
const maxEntryFiles = 10_000

// Entries returns the text of each bot in a folder of entries, and a sentence on whatever else is there.
func Entries(folder string) (bots, passedOver []string, err error) {
	items, err := os.ReadDir(folder)
	if err != nil {
		return nil, nil, err
	}
	for _, item := range items {
		path, why := filepath.Join(folder, item.Name()), ""
		switch info, err := os.Stat(path); {
		case isSetAside(item.Name()):
			why = "its name starts with " + item.Name()[:1]
		case err != nil:
			why = "it cannot be read, or is a link that leads nowhere"
		case info.IsDir() && botFilesIn(path) == nil:
			why = "it holds no bot's file"
		case info.IsDir() && isFile(filepath.Join(path, "__init__.py")) && mainFile(path) == "":
			why = "it is a Python package with no bot.py"
		case info.IsDir():
			bots = append(bots, withFolder(path))
		case !isBotFile(path):
			why = "it is not a program, and its name ends in none of " + strings.Join(Extensions, " ")
		case hasBotExtension(path):
			bots = append(bots, path)
		default:
			bots = append(bots, "exec:"+commandFor(path))
		}
		if why != "" {
			passedOver = append(passedOver, fmt.Sprintf("Skipped %s: %s.", path, why))
		}
	}
	return bots, passedOver, nil
}

// isSetAside tells the names under which a folder keeps what is no entry, such as a helper module.
func isSetAside(name string) bool { return name[0] == '.' || name[0] == '_' }

// withFolder keeps a path from being taken for a built-in bot, or for a program on PATH.
func withFolder(path string) string {
	if filepath.Base(path) == path {
		return "." + string(filepath.Separator) + path
	}
	return path
}

func commandFor(program string) string { return textio.ShellWord(withFolder(program)) }

func hasBotExtension(path string) bool {
	return slices.Contains(Extensions, strings.ToLower(filepath.Ext(path)))
}

func isBotFile(path string) bool { return isFile(path) && (hasBotExtension(path) || isProgram(path)) }

// isProgram looks at the start of the file too, since some file systems mark every file as executable.
func isProgram(path string) bool {
	if strings.EqualFold(filepath.Ext(path), ".exe") {
		return true
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&0o111 == 0 {
		return false
	}
	start := readStart(path, 4)
	isMagic := func(magic string) bool { return strings.HasPrefix(start, magic) }
	return slices.ContainsFunc([]string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, isMagic)
}

// readStart returns nothing of a file that cannot be read, which fails with its reason when it is run.
func readStart(path string, size int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(textio.Decode(file), size))
	return string(start)
}

func botFilesIn(folder string) (files []string) {
	items, _ := os.ReadDir(folder)
	for _, item := range items {
		if path := filepath.Join(folder, item.Name()); !isSetAside(item.Name()) && isBotFile(path) {
			files = append(files, path)
		}
	}
	return files
}

// mainFile returns the file of an entry's folder that has a main file's name, if there is one.
func mainFile(folder string) string {
	files := botFilesIn(folder)
	for _, stem := range []string{"bot", "main", filepath.Base(folder), "entry", "player", "run"} {
		for _, file := range files {
			if name := filepath.Base(file); strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), stem) {
				return file
			}
		}
	}
	return ""
}

// enterFolder makes a Ref that names a folder stand for the bot in it.
func (r *Ref) enterFolder() error {
	r.Folder, r.Kind = r.Name, File
	main := mainFile(r.Folder)
	if files := botFilesIn(r.Folder); main == "" && len(files) == 1 {
		main = files[0]
	} else if main == "" {
		return fmt.Errorf("the folder %s is one bot, but has %s that could be its main one: name that bot.py, bot.c or the like",
			r.Folder, textio.Counted(len(files), "file"))
	}
	if r.Name = main; !hasBotExtension(main) {
		r.Kind, r.Name = Command, commandFor(main)
	}
	r.own = []string{main}
	// The separator makes the walk follow a folder that is itself a link.
	root := r.Folder + string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, item fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case item.Name()[0] == '.' || item.Name() == "__pycache__":
			if item.IsDir() {
				return filepath.SkipDir
			}
		case len(r.own) > maxEntryFiles:
			return fmt.Errorf("the folder %s has more than %s", r.Folder, textio.Counted(maxEntryFiles, "file"))
		case path != main && isFile(path) && path != filepath.Join(r.Folder, creditFile):
			r.own = append(r.own, path)
		}
		return nil
	})
}
