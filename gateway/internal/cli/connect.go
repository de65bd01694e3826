package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"porthole/internal/cli/remote"
	"porthole/internal/door/connect"
)

func (c *cli) connectCommand() *cobra.Command {
	var clients []string
	for _, setup := range connect.All(connect.Target{}) {
		clients = append(clients, setup.ID)
	}
	var token string
	command := &cobra.Command{
		Use: "connect CLIENT", Short: "Print a client's configuration", ValidArgs: clients,
		Long:    "Print a client's configuration on standard output, and where it goes on standard error.\nThe clients: " + strings.Join(clients, ", ") + ".",
		Example: "  porthole connect claude-code\n  porthole connect cursor --token \"$(porthole token add ada)\"",
		RunE: c.run(func(cmd *cobra.Command, words []string) error {
			setup, err := connect.For(strings.Join(words, " "), connect.Target{
				URL:     cmp.Or(remote.Base(c.settings.GatewayURL), c.settings.Server.ClientURL()),
				Token:   cmp.Or(token, c.settings.Token.Admin),
				Command: c.settings.Command,
			})
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), setup.Where)
			_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.TrimRight(setup.Text, "\n"))
			return err
		}),
	}
	command.Flags().StringVar(&token, "token", "", "a named token to use instead of PORTHOLE_TOKEN")
	return command
}
