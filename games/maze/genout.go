package mazegame

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// otherFormats gives advice for the extensions that promise something other than JSON lines.
var otherFormats = map[string]string{
	"maze dataset writes Parquet":                                    ".parquet .pq .arrow .feather",
	"pipe the output through gzip or another program to compress it": ".gz .gzip .tgz .zip .zst .bz2 .xz .7z .tar",
	"maze solve --out draws a maze":                                  ".svg .png .jpg .jpeg .gif .webp",
	"name a file that ends in .jsonl": ".csv .tsv .xls .xlsx .ods .yaml .yml .toml .xml .md .tex .doc .docx .pkl .pickle .npy .npz " +
		".pt .h5 .hdf5 .orc .avro .db .sqlite .cnf .pdf .html .htm",
}

func extensionOf(name string) string { return strings.ToLower(filepath.Ext(name)) }

// checkGenOut tells whether maze gen can write a file of this name.
func checkGenOut(name string) error {
	for advice, extensions := range otherFormats {
		if slices.Contains(strings.Fields(extensions), extensionOf(name)) {
			return fmt.Errorf("--out is %s, but the records are JSON lines: %s", textio.Quote(name), advice)
		}
	}
	return textio.CheckWritable(name)
}
