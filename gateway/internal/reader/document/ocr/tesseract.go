// Package ocr reads the text in a picture, with the system's Tesseract.
package ocr

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/base/child"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/worker"
)

// Config holds the settings of recognition.
type Config struct {
	Program   string   `env:"PORTHOLE_TESSERACT" default:"tesseract" help:"The program that reads scans and pictures of text, by its path or its name on PATH; off for none."`
	Languages []string `env:"PORTHOLE_OCR_LANGUAGES" default:"eng" help:"Tesseract's names of the languages that scans are read in, such as eng,deu. The stack's image is built with them."`
}

// Tesseract is all that running the program takes, in a form that can go to a worker.
type Tesseract struct {
	// Languages are joined by "+", and Data is the folder of their files, if it is not the usual one.
	Path, Languages, Data string
}

// Find looks for the program. Its error says how to get it.
func (c Config) Find() (Tesseract, error) {
	if strings.EqualFold(c.Program, "off") {
		return Tesseract{}, fault.New(fault.Disabled, "The operator has turned text recognition off (PORTHOLE_TESSERACT).")
	}
	path, err := exec.LookPath(c.Program)
	if err != nil {
		return Tesseract{}, fault.New(fault.Disabled, "Text recognition needs Tesseract, which the operator can install (apt install tesseract-ocr, or brew install tesseract).").Because(err)
	}
	return Tesseract{path, strings.Join(c.Languages, "+"), os.Getenv("TESSDATA_PREFIX")}, nil
}

// command runs on one processor: several pages at once go faster than its own threads do.
func (t Tesseract) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, t.Path, args...)
	cmd.Env = []string{"OMP_THREAD_LIMIT=1"}
	if t.Data != "" {
		cmd.Env = append(cmd.Env, "TESSDATA_PREFIX="+t.Data)
	}
	return cmd
}

func (t Tesseract) errLanguage() error {
	return fault.New(fault.Disabled, "Tesseract lacks a language of PORTHOLE_OCR_LANGUAGES (%s). The operator can install its package, such as tesseract-ocr-deu for deu; in the stack, make up does.", t.Languages)
}

// Check runs the program, and asks whether it has the languages.
func (t Tesseract) Check(ctx context.Context) error {
	listed, err := t.command(ctx, "--list-langs").Output()
	if err != nil {
		return fault.New(fault.Disabled, "%s does not run (%v). Install Tesseract again.", t.Path, err)
	}
	for language := range strings.SplitSeq(t.Languages, "+") {
		if !slices.Contains(strings.Fields(string(listed)), language) {
			return t.errLanguage()
		}
	}
	return nil
}

// Read recognises a picture, which it changes, and whose dpi is 0 if it is not known. It belongs in a worker, which has the cap l.Memory and can be killed.
func (t Tesseract) Read(picture *image.Gray, dpi int, l limits.Limits) (*Page, error) {
	whitenPaper(picture)
	found, err := t.read(picture, dpi, l)
	if err != nil || !found.Doubtful() {
		return found, err
	}
	// Few pages lie on their side, so only a doubtful one is asked about. That fails where there is little text.
	orientation, _ := t.run(picture, dpi, l, "-l", "osd", "--psm", "0")
	_, degrees, _ := strings.Cut(string(orientation), "Rotate: ")
	turns := map[string]int{"90\n": 1, "180": 2, "270": 3}[degrees[:min(3, len(degrees))]]
	for range turns {
		picture = turnedClockwise(picture)
	}
	if turns > 0 {
		if turned, err := t.read(picture, dpi, l); err != nil || confidence(turned.Lines...) > confidence(found.Lines...) {
			return turned, err
		}
	}
	return found, nil
}

func (t Tesseract) read(picture *image.Gray, dpi int, l limits.Limits) (*Page, error) {
	hocr, err := t.run(picture, dpi, l, "-l", t.Languages, "-c", "tessedit_create_hocr=1")
	if err != nil {
		return nil, err
	}
	return parse(hocr)
}

// run gives the program plain pixels, so that it parses nothing from outside.
func (t Tesseract) run(picture *image.Gray, dpi int, l limits.Limits, options ...string) ([]byte, error) {
	size := picture.Rect.Size()
	input := []io.Reader{strings.NewReader(fmt.Sprintf("P5\n%d %d\n255\n", size.X, size.Y))}
	for y := range size.Y {
		input = append(input, bytes.NewReader(picture.Pix[y*picture.Stride:][:size.X]))
	}
	if dpi > 0 {
		options = append([]string{"--dpi", strconv.Itoa(dpi)}, options...)
	}
	cmd := t.command(context.Background(), append([]string{"stdin", "stdout"}, options...)...)
	var answer, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &answer, &complaints
	err := child.Run(cmd, max(worker.Room(int64(l.Memory)), 0), io.MultiReader(input...))
	// It goes on without a language that it lacks, and after some failures to allocate.
	switch said := complaints.String(); {
	case strings.Contains(said, "alloc"), cmd.ProcessState != nil && !cmd.ProcessState.Exited():
		return nil, l.OutOfMemory()
	case strings.Contains(said, "Failed loading language"):
		return nil, t.errLanguage()
	case err != nil:
		return nil, fmt.Errorf("running Tesseract: %w: %.300s", err, said)
	}
	return answer.Bytes(), nil
}
