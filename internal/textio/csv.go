package textio

import "strings"

// CSVText makes text one cell of a CSV file. Text that a spreadsheet would run as a formula gets a leading apostrophe.
func CSVText(text string) string {
	text = Printable(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		text = "'" + text
	}
	// Spreadsheets in many countries split at semicolons.
	if strings.ContainsAny(text, ",;\"\n\t") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
