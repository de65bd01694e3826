package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"porthole/internal/app"
	"porthole/internal/base/config"
	"porthole/internal/text/embedding"
	"porthole/internal/text/embedding/minilm"
	"porthole/internal/web/egress"
)

func (c *cli) modelCommand() *cobra.Command {
	var ifUsed bool
	pull := &cobra.Command{
		Use: "pull", Short: "Download the model into PORTHOLE_MODEL_DIR, unless it is there and whole", Args: cobra.NoArgs,
		RunE: c.run(func(cmd *cobra.Command, _ []string) error {
			cfg := c.settings.Ranker
			if ifUsed && cfg.Ranker != embedding.Auto {
				return nil
			}
			route, err := egress.New(c.settings.Egress)
			if err != nil {
				return app.BadSetting(err)
			}
			if filepath.Dir(cfg.ModelDir) == filepath.Clean(c.settings.DataDir) {
				_ = os.MkdirAll(c.settings.DataDir, 0o700) // it is private, unlike the model; Pull reports a failure
			}
			hub := minilm.Hub{Address: cfg.Hub, Transport: route.Transport(), Progress: downloadProgress(cmd.ErrOrStderr())}
			if err := hub.Pull(cmd.Context(), cfg.ModelDir); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The model %s is in %s. `porthole doctor` tries it.\n", minilm.Name, cfg.ModelDir)
			return nil
		}),
	}
	pull.Flags().BoolVar(&ifUsed, "if-used", false, "do nothing unless PORTHOLE_RANKER is auto")
	command := &cobra.Command{
		Use: "model", Short: "Get the model that ranks passages by meaning", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	command.AddCommand(pull)
	return command
}

// downloadProgress gives each file a line, and on a terminal a bar.
func downloadProgress(out io.Writer) func(name string, size int64) io.Writer {
	return func(name string, size int64) io.Writer {
		fmt.Fprintf(out, "Downloading %s (%s)\n", name, config.Bytes(size))
		return progressbar.NewOptions64(size, progressbar.OptionSetWriter(out), progressbar.OptionSetVisibility(isTerminal(out)),
			progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
}
