// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"porthole/internal/app"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/tool"
)

// The exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Main runs the command line and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	c := new(cli)
	command, err := c.root().ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errShown) {
		fmt.Fprintln(os.Stderr, "porthole:", err)
	}
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case !c.started:
		fmt.Fprintf(os.Stderr, "See: %s --help\n", command.CommandPath())
		return exitUsage
	case errors.Is(err, app.ErrSetting), fault.Is(err, fault.InvalidArgument):
		return exitUsage
	}
	return exitFailed
}

// errShown marks an error that the command has already reported.
var errShown = errors.New("reported")

// cli is the state that all commands share.
type cli struct {
	envFile  string
	settings *app.Settings
	// started is set once the command line itself has been accepted.
	started bool
}

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:     "porthole",
		Short:   "The web for AI agents: search, pages as Markdown, cited passages",
		Long:    "Porthole gives AI agents the web: search, any page or document as Markdown, and cited passages.\n\nSettings come from the environment, then from --env-file or $PORTHOLE_HOME/.env.\nThe exit status is 0 for success, 1 for a failure and 2 for bad usage or a bad setting.",
		Version: config.Version, SilenceErrors: true, SilenceUsage: true,
	}
	root.PersistentFlags().StringVar(&c.envFile, "env-file", "", "file of settings (default $PORTHOLE_HOME/.env)")
	// Whoever knows max_results from a tool's schema may type it that way.
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	root.AddGroup(&cobra.Group{ID: "tools", Title: "Tools:"}, &cobra.Group{ID: "gateway", Title: "The gateway:"})
	for _, spec := range tool.Specs() {
		root.AddCommand(c.toolCommand(spec))
	}
	for _, command := range []*cobra.Command{c.serveCommand(), c.stdioCommand(), c.connectCommand(), c.doctorCommand(), c.tokenCommand(), c.modelCommand()} {
		command.GroupID = "gateway"
		root.AddCommand(command)
	}
	root.AddCommand(c.healthcheckCommand(), c.precompileCommand(), &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "porthole", config.Version) },
	})
	return root
}

// run wraps a command's work, which finds c.settings loaded.
func (c *cli) run(work func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c.started = true
		settings, err := app.LoadSettings(c.envFile)
		if err != nil {
			return err
		}
		c.settings = settings
		// A server logs each call; a one-off command shows its outcome itself.
		c.settings.Log.Start(cmd.ErrOrStderr(), cmd.Name() != "serve" && cmd.Name() != "stdio")
		return work(cmd, args)
	}
}
