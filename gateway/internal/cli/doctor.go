package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"porthole/internal/app"
	"porthole/internal/job/health"
)

func (c *cli) doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "doctor", Short: "Try each part for real, and print the fix for each failure", Args: cobra.NoArgs,
		RunE: c.run(func(cmd *cobra.Command, _ []string) error {
			gateway, err := app.New(c.settings)
			if err != nil {
				return err
			}
			defer gateway.Close()
			checks := gateway.Health.Doctor(cmd.Context())
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), checks)
			} else {
				printChecks(cmd, checks)
			}
			if slices.ContainsFunc(checks, func(check health.Check) bool { return check.Verdict == health.Fail }) {
				return errShown
			}
			return err
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON instead of text")
	return command
}

func printChecks(cmd *cobra.Command, checks []health.Check) {
	for _, check := range checks {
		fmt.Fprintf(cmd.OutOrStdout(), "%-5s %s: %s\n", check.Verdict, check.Name, check.Detail)
		if check.Fix != "" {
			fmt.Fprintf(cmd.OutOrStdout(), "      Fix: %s\n", check.Fix)
		}
	}
}
