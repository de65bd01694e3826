package cli

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"porthole/internal/app"
	"porthole/internal/base/config"
	"porthole/internal/cli/remote"
	"porthole/internal/door/mcp"
	"porthole/internal/reader/document"
)

func (c *cli) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "serve", Short: "Serve MCP, REST, the drop-in APIs and the console on PORTHOLE_LISTEN", Args: cobra.NoArgs,
		Example: "  porthole serve\n  PORTHOLE_LISTEN=0.0.0.0:8000 PORTHOLE_TOKEN=a-long-random-string porthole serve",
		RunE: c.run(func(cmd *cobra.Command, _ []string) error {
			gateway, err := app.New(c.settings)
			if err != nil {
				return err
			}
			defer gateway.Close()
			server := gateway.Server()
			listener, err := server.Listen()
			if err != nil {
				return err
			}
			slog.Info("listening", "address", listener.Addr().String(), "version", config.Version)
			go gateway.Health.LogParts(cmd.Context())
			return server.Serve(cmd.Context(), listener)
		}),
	}
}

func (c *cli) stdioCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stdio", Short: "Serve MCP on standard input and output", Args: cobra.NoArgs,
		Example: "  porthole stdio\n  PORTHOLE_GATEWAY_URL=https://porthole.lab.example PORTHOLE_TOKEN=... porthole stdio",
		RunE: c.run(func(cmd *cobra.Command, _ []string) error {
			ctx, tools, closeTools, err := c.tools(cmd.Context())
			if err != nil {
				return err
			}
			defer closeTools()
			return mcp.New(c.settings.MCP, tools).ServeStdio(ctx, cmd.InOrStdin(), cmd.OutOrStdout(), c.settings.Server.ShutdownTimeout)
		}),
	}
}

// healthcheckCommand lets the image probe itself without curl.
func (c *cli) healthcheckCommand() *cobra.Command {
	return &cobra.Command{
		Use: "healthcheck", Hidden: true, Args: cobra.NoArgs,
		RunE: c.run(func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
			defer cancel()
			gateway, err := c.localGateway("")
			if err != nil {
				return err
			}
			return gateway.Get(ctx, "/healthz", new(any))
		}),
	}
}

// localGateway is the gateway that serves these settings on this machine. Its
// certificate is for its public name, so it is not checked.
func (c *cli) localGateway(token string) (*remote.Gateway, error) {
	return remote.New(c.settings.Server.LocalURL(), token, &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}})
}

// precompileCommand runs when the image is built.
func (c *cli) precompileCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pdf-precompile", Hidden: true, Args: cobra.NoArgs,
		RunE: c.run(func(*cobra.Command, []string) error { return document.Precompile(c.settings.Document) }),
	}
}
