//go:build !linux

package extern

import "os"

func widen(*os.File) {}

type answerPipe struct{ *os.File }

func newAnswerPipe(file *os.File) *answerPipe { return &answerPipe{file} }

func pipeForAnswers() (reader, writer *os.File, err error) { return os.Pipe() }

func (*answerPipe) isDry() bool { return true }
