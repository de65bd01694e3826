package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"porthole/internal/job"
)

// savePictures writes an answer's pictures to new files in a folder, and names them, as a terminal cannot show them.
func savePictures(out io.Writer, result job.Answer, folder string) error {
	for i, picture := range job.ImagesOf(result) {
		if folder == "" {
			_, err := fmt.Fprintln(out, "To see the pictures, add --save FOLDER.")
			return err
		}
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return fmt.Errorf("making the folder for pictures: %w", err)
		}
		file, err := os.CreateTemp(folder, fmt.Sprintf("picture-%d-*.%s", i+1, strings.TrimPrefix(picture.MIMEType, "image/")))
		if err == nil {
			_, err = file.Write(picture.Data)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return fmt.Errorf("saving a picture: %w", err)
		}
		fmt.Fprintln(out, "Saved", filepath.Clean(file.Name()))
	}
	return nil
}
