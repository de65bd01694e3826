package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"porthole/internal/access/token"
	"porthole/internal/access/usage"
	"porthole/internal/base/fault"
)

// onTokens wraps work on the stored tokens. It refuses where the settings name
// another gateway, whose operator would otherwise believe a token revoked.
func (c *cli) onTokens(work func(*cobra.Command, []string, *token.Store) error) func(*cobra.Command, []string) error {
	return c.run(func(cmd *cobra.Command, args []string) error {
		if c.settings.GatewayURL != "" {
			return fault.New(fault.InvalidArgument, "Tokens are kept on the gateway's own machine. Run this there, without PORTHOLE_GATEWAY_URL.")
		}
		return work(cmd, args, token.NewStore(c.settings.Token, c.settings.DataDir))
	})
}

func (c *cli) tokenCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "token", Short: "Add, list and revoke named tokens, and show their use", Args: cobra.NoArgs,
		Long:    "Named tokens give each person or agent its own limits and archives. A running gateway sees changes at once.",
		Example: "  porthole token add ada --rate 60\n  porthole token list\n  porthole token revoke ada",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	command.AddCommand(c.tokenAdd(), c.tokenList(), c.tokenUsage(), &cobra.Command{
		Use: "revoke NAME", Short: "Refuse a token from now on", Args: cobra.ExactArgs(1),
		RunE: c.onTokens(func(_ *cobra.Command, args []string, tokens *token.Store) error { return tokens.Revoke(args[0]) }),
	})
	return command
}

func (c *cli) tokenAdd() *cobra.Command {
	var record token.Record
	command := &cobra.Command{
		Use: "add NAME", Short: "Issue a token and print it, this once", Args: cobra.ExactArgs(1),
		RunE: c.onTokens(func(cmd *cobra.Command, args []string, tokens *token.Store) error {
			record.Name = args[0]
			secret, err := tokens.Add(record)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), secret)
			fmt.Fprintln(cmd.ErrOrStderr(), "Only its hash is stored, so it cannot be shown again.")
			return nil
		}),
	}
	command.Flags().IntVar(&record.RatePerMinute, "rate", 0, "calls a minute (default $PORTHOLE_TOKEN_RATE)")
	command.Flags().IntVar(&record.Concurrency, "concurrency", 0, "calls at once (default $PORTHOLE_TOKEN_CONCURRENCY)")
	return command
}

func (c *cli) tokenList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the tokens and their limits", Args: cobra.NoArgs,
		RunE: c.onTokens(func(cmd *cobra.Command, _ []string, tokens *token.Store) error {
			records, err := tokens.List()
			if err != nil {
				return err
			}
			rows := [][]string{{"NAME", "CREATED", "CALLS A MINUTE", "AT ONCE"}}
			for _, r := range records {
				rows = append(rows, []string{r.Name, r.Created.Format(time.DateOnly),
					strconv.Itoa(cmp.Or(r.RatePerMinute, c.settings.Quota.RatePerMinute)), strconv.Itoa(cmp.Or(r.Concurrency, c.settings.Quota.Concurrency))})
			}
			return printTable(cmd, rows)
		}),
	}
}

func (c *cli) tokenUsage() *cobra.Command {
	return &cobra.Command{
		Use: "usage", Short: "Ask the running gateway for each token's calls", Args: cobra.NoArgs,
		RunE: c.run(func(cmd *cobra.Command, _ []string) error {
			gateway, err := c.localGateway(c.settings.Token.Admin)
			if c.settings.GatewayURL != "" {
				gateway, err = c.remote()
			}
			var report struct{ Tokens []usage.Token }
			if err == nil {
				err = gateway.Get(cmd.Context(), "/v1/usage", &report)
			}
			if err != nil {
				return err
			}
			rows := [][]string{{"NAME", "CALLS", "FAILED", "LIMITED", "BY TOOL"}}
			for _, t := range report.Tokens {
				var tools []string
				for _, name := range slices.Sorted(maps.Keys(t.ByTool)) {
					tools = append(tools, fmt.Sprint(name, " ", t.ByTool[name]))
				}
				rows = append(rows, []string{t.Name, fmt.Sprint(t.Calls), fmt.Sprint(t.Failed), fmt.Sprint(t.Limited), strings.Join(tools, ", ")})
			}
			return printTable(cmd, rows)
		}),
	}
}

func printTable(cmd *cobra.Command, rows [][]string) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}
