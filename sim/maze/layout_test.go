package maze_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/sim/maze"
)

func readMazes(text string) (mazes []maze.Grid, _ error) {
	for reader := maze.NewReader(strings.NewReader(text)); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return mazes, nil
		} else if err != nil {
			return mazes, err
		}
		mazes = append(mazes, record.Maze.Clone())
	}
}

func withTypo(g maze.Grid, by int) maze.Grid {
	g = g.Clone()
	at := slices.IndexFunc(g.Cells, maze.Cell.IsNumber)
	g.Cells[at] = maze.Number(g.Cells[at].Value() + by)
	return g
}

func TestLayoutPartsMazes(t *testing.T) {
	csv := style{"", "@", "@", ",", "\n", "", ""}
	for _, size := range [][2]int{{8, 8}, {6, 4}, {4, 7}} {
		made := generated(t, size[0], size[1], 90)
		for some := range slices.Chunk(made, 3) {
			mazes := []maze.Grid{withTypo(some[0].Maze, 1), withTypo(some[1].Maze, -1), some[2].Maze}
			a, b, c := mazes[0].String(), mazes[1].String(), mazes[2].String()
			commas := strings.Repeat(",", size[0]-1)
			for _, text := range []string{
				a + "\n\n" + b + "\n\n\n" + c + "\n",
				"Maze 1\n" + a + "\nMaze 2 (8 x 8)\n" + b + "\n第三题\n" + c,
				"My collection\n=====\n\nEasy\n\n" + a + "\n\n2)\n" + b + "\n\n8x8\n\n" + c,
				"# maze 1\n" + a + "\n# maze 2\n" + b + "\n---\n" + c,
				"```\n" + a + "\n```\n```\n" + b + "\n```\nLast:\n" + string(mazes[2].AppendJSON(nil)),
				"Puzzles" + commas + "\n" + csv.write(mazes[0]) + "\n" + commas + "\n" + csv.write(mazes[1]) + "\n\n" + csv.write(mazes[2]),
			} {
				for _, lineEnd := range []string{"\n", "\r\r\n", "\n\n"} {
					text := strings.ReplaceAll(text, "\n", lineEnd)
					if got, err := readMazes(text); err != nil || !slices.EqualFunc(got, mazes, maze.Grid.Equal) {
						t.Fatalf("%d mazes and %v from\n%s", len(got), err, text)
					}
				}
			}
		}
	}
}

func TestOneMazeAsPeopleSaveIt(t *testing.T) {
	for _, c := range generated(t, 7, 7, 40) {
		plain := c.Maze.String()
		texts := []string{
			strings.ReplaceAll(plain, "\n", "\r\r\n"),
			strings.ReplaceAll(plain, ".", "0"),
			strings.NewReplacer(`"X"`, "0", `"`, "").Replace(string(c.Maze.AppendJSON(nil))),
			style{"#\n", "@", "@", ",", "\n", "", ""}.write(c.Maze),
			style{",#\n", "#,@", "@", ",", "\n", "", ""}.write(c.Maze),
			style{"  #\n", "# @", "@", " ", "\n", "", ""}.write(c.Maze),
			style{"", "@", "@", ",", "\n", "\n,,,,,,\n,,,,,,\n", ""}.write(c.Maze),
			style{"", "#;@", "@", ";", "\n", "", ""}.write(c.Maze),
			style{"A,B,C,D,E,F,G\n", "@", "@", ",", "\n", "", ""}.write(c.Maze),
		}
		rows := strings.SplitAfter(plain, "\n")
		for at := 1; at < len(rows); at++ {
			texts = append(texts, strings.Join(slices.Insert(slices.Clone(rows), at, "\n"), ""))
		}
		for _, text := range texts {
			got, err := readMazes(text)
			if ambiguous := strings.Contains(fmt.Sprint(err), "a slip"); !ambiguous && (err != nil || len(got) != 1 || !got[0].Equal(c.Maze)) {
				t.Fatalf("%d mazes and %v from\n%s", len(got), err, text)
			}
		}
	}
}
