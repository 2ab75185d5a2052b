package confine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/botref"
)

// sharedExtensions are those of the helpers that bots in one folder may share.
var sharedExtensions = []string{".py", ".rb", ".h", ".rs"}

// ForEntry returns the policy for a bot that is run or built by an installed language. What the bot imports or
// declares has no say in it, since that could be a rival's source.
func ForEntry(ref botref.Ref, language Installation) (Policy, error) {
	p := Policy{Read: slices.Clone(language.Files), Path: language.Path, Env: slices.Clone(language.Env)}
	files := ref.Files()
	if ref.Folder == "" && ref.Kind == botref.Command {
		p.Read = append(p.Read, files...)
		return p, nil
	}
	shared := filepath.Dir(ref.Name)
	if ref.Folder != "" {
		shared = filepath.Dir(realPath(ref.Folder))
	}
	if p.Reads(shared) {
		return p, unsupportedError{fmt.Sprintf("%s lies among the files of the system or the language, which every bot may read: move it", shared)}
	}
	if ref.Folder != "" {
		p.Read = append(p.Read, ref.Folder)
		return p, CheckLinks(ref)
	}
	p.Read = append(p.Read, files...)
	neighbours, _ := os.ReadDir(shared)
	for _, file := range neighbours {
		if name := file.Name(); file.Type().IsRegular() && strings.HasPrefix(name, "_") && slices.Contains(sharedExtensions, filepath.Ext(name)) {
			p.Read, p.List = append(p.Read, filepath.Join(shared, name)), []string{shared} // Python lists a folder to import from it
		}
	}
	return p, nil
}

// CheckLinks refuses a bot's folder with a link to a file outside, which the host would read on the bot's behalf.
func CheckLinks(ref botref.Ref) error {
	for _, file := range ref.Files() {
		if ref.Folder != "" && !within(file, ref.Folder) {
			return fmt.Errorf("%s is a link that leads out of its folder: under --confine, put the file itself there", file)
		}
	}
	return nil
}
