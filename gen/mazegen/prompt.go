package mazegen

import (
	"fmt"
	"strings"

	"github.com/playout/playout/sim/maze"
)

// wordings is how many ways each language has to open a prompt.
const wordings = 3

// A prompt holds the parts of a question in one language, escaped to stand inside a JSON string.
type prompt struct {
	openings [wordings]string // each takes the count of rows, then of columns
	rules    string
	unique   string
	maze     string
	format   string
}

var (
	escape   = strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace
	unescape = strings.NewReplacer(`\n`, "\n", `\"`, `"`).Replace
)

const (
	exampleMaze   = `[["3", "X", "X"], ["X", "X", "↑"], ["X", "X", "4"]]`
	exampleAnswer = "```python\n" + `[["3", "→", "→"], ["↓", "↖", "↑"], ["←", "←", "4"]]` + "\n```"
)

var prompts = map[Language]*prompt{
	English: {
		openings: [wordings]string{
			"Solve this Arrow Maze, a grid of %d rows and %d columns.",
			"Below is an Arrow Maze puzzle with %d rows and %d columns. Complete it.",
			"Your task is to fill in an Arrow Maze that is %d rows high and %d columns wide.",
		},
		rules: escape(`

Rules:
1. "X" marks an empty cell. Put exactly one of the eight arrows in each: ↑ ↓ ← → ↖ ↗ ↘ ↙.
2. Numbers stay as they are, and so do any arrows that are already filled in. The grid keeps its size.
3. A ray is an unbroken straight run of identical arrows that starts in a cell next to a number (diagonals included) and points away from that number. A number has at most one ray in each of the eight directions. A ray cannot pass through a number or another ray's cell, but diagonal rays may cross between cells.
4. Each number equals the total count of arrows in its rays, pre-filled arrows included.
5. Every arrow must lie on a ray.
`),
		unique: escape("\nThis maze has exactly one solution.\n"),
		maze:   escape("\nThe maze, row by row from the top:\n"),
		format: escape(`

End your reply with the whole completed grid, alone in a python code block, as a two-dimensional array with every cell in double quotes. For example, the maze ` + exampleMaze + ` is answered with:
` + exampleAnswer),
	},
	Chinese: {
		openings: [wordings]string{
			"请解出下面这个 %d 行 %d 列的箭头迷宫。",
			"下面是一道箭头迷宫题，共 %d 行、%d 列，请把它补充完整。",
			"你的任务是填好一个有 %d 行、%d 列的箭头迷宫。",
		},
		rules: escape(`

规则：
1. "X" 表示空格。每个空格必须恰好填入以下八种箭头之一：↑ ↓ ← → ↖ ↗ ↘ ↙。
2. 数字和已经给出的箭头都不能改动，网格的大小也不能改变。
3. 射线是沿直线连续排列的一串相同箭头，它从与某个数字相邻（含斜向相邻）的格子开始，并指向远离该数字的方向。每个数字在八个方向上各至多有一条射线。射线不能穿过数字或其他射线所占的格子，但斜向的射线可以在格子之间交叉。
4. 每个数字等于从它出发的所有射线的箭头总数，已经给出的箭头也计算在内。
5. 每个箭头都必须属于某一条射线。
`),
		unique: escape("\n本题有且只有一个解。\n"),
		maze:   escape("\n迷宫如下（从上到下逐行给出）：\n"),
		format: escape(`

请在回答的最后，用一个 python 代码块给出填好的完整网格。代码块中只写一个二维数组，每个格子都用英文双引号括起来。例如，迷宫 ` + exampleMaze + ` 的答案应写成：
` + exampleAnswer),
	},
}

func (p *prompt) append(out []byte, wording int, puzzle maze.Grid, unique bool) []byte {
	out = append(fmt.Appendf(out, p.openings[wording], puzzle.Height, puzzle.Width), p.rules...)
	if unique {
		out = append(out, p.unique...)
	}
	out = append(append(out, p.maze...), `[\n  `...)
	out = appendEscapedGrid(out, puzzle, `,\n  `)
	return append(append(out, `\n]`...), p.format...)
}
