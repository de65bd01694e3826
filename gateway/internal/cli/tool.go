package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"porthole/internal/access"
	"porthole/internal/app"
	"porthole/internal/base/fault"
	"porthole/internal/cli/remote"
	"porthole/internal/job/args"
	"porthole/internal/tool"
	"porthole/internal/web/egress"
)

// tools are this process's own, or those of the gateway that the settings name.
func (c *cli) tools(ctx context.Context) (_ context.Context, tools []tool.Any, closeTools func(), err error) {
	if c.settings.GatewayURL != "" {
		gateway, err := c.remote()
		if err != nil {
			return nil, nil, nil, err
		}
		return ctx, gateway.Tools(), func() {}, nil
	}
	local, err := app.New(c.settings)
	if err != nil {
		return nil, nil, nil, err
	}
	return access.With(ctx, access.Admin), local.Tools.All(), local.Close, nil
}

func (c *cli) remote() (*remote.Gateway, error) {
	route, err := egress.New(c.settings.Egress)
	if err != nil {
		return nil, app.BadSetting(err)
	}
	gateway, err := remote.New(c.settings.GatewayURL, c.settings.Token.Admin, route.Transport())
	return gateway, app.BadSetting(err)
}

func (c *cli) toolCommand(spec *tool.Spec) *cobra.Command {
	var asJSON bool
	var gateway, folder string
	command := &cobra.Command{
		Use:   fmt.Sprintf("%s [%s]", spec.Name, strings.ToUpper(spec.Subject)),
		Short: spec.Summary(), Long: spec.Description, Example: example(spec), GroupID: "tools", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.run(func(cmd *cobra.Command, words []string) error {
			if err := checkSwitches(cmd, os.Args); err != nil {
				return err
			}
			arguments, err := toArguments(cmd, spec, words)
			if err != nil {
				return err
			}
			if gateway != "" {
				c.settings.GatewayURL = gateway
			}
			ctx, tools, closeTools, err := c.tools(cmd.Context())
			if err != nil {
				return err
			}
			defer closeTools()
			ctx, endProgress := showProgress(ctx, cmd.ErrOrStderr())
			chosen := tools[slices.IndexFunc(tools, func(t tool.Any) bool { return t.Describe().Name == spec.Name })]
			result, failure := callToEnd(ctx, chosen, arguments)
			endProgress()
			err = show(cmd, result, failure, asJSON)
			if err == nil && (!asJSON || folder != "") {
				err = savePictures(cmd.ErrOrStderr(), result, folder)
			}
			if err != nil || ctx.Err() == nil {
				return err
			}
			return errShown // interrupted, with what was done so far
		}),
	}
	flags := command.Flags()
	flags.SortFlags = false
	for _, f := range spec.Args.Fields {
		addFlag(command, f)
	}
	flags.BoolVar(&asJSON, "json", false, "print JSON instead of text")
	if spec.Name == "fetch" {
		flags.StringVar(&folder, "save", "", "write the answer's pictures to this `folder`")
	}
	flags.StringVar(&gateway, "gateway", "", "call the gateway at this `address`, with PORTHOLE_TOKEN (default $PORTHOLE_GATEWAY_URL)")
	return command
}

// addFlag takes every value as text, so that the tool's own decoder is the one judge of it.
func addFlag(command *cobra.Command, f args.Field) {
	name, help := flagName(f.Name), f.Description()
	if f.Enum != nil {
		help = strings.TrimSpace(strings.Join(f.Enum, "|") + "  " + help)
	}
	switch f.Type {
	case args.Boolean:
		command.Flags().Bool(name, false, help)
	case args.List:
		command.Flags().StringArray(name, nil, help)
	default:
		command.Flags().Var(&textFlag{kind: string(f.Type)}, name, help)
	}
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(f.Enum, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func flagName(argument string) string { return strings.ReplaceAll(argument, "_", "-") }

type textFlag struct{ kind, text string }

func (f *textFlag) String() string        { return f.text }
func (f *textFlag) Type() string          { return f.kind }
func (f *textFlag) Set(text string) error { f.text = text; return nil }

// checkSwitches refuses "--fresh false", which would turn the switch on and add "false" to the subject.
func checkSwitches(cmd *cobra.Command, line []string) error {
	for i, word := range line[1:] {
		name, isFlag := strings.CutPrefix(line[i], "--")
		flag := cmd.Flags().Lookup(name)
		isSwitch := isFlag && flag != nil && flag.Value.Type() == "bool"
		isValue := strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
		if isSwitch && isValue {
			return fault.New(fault.InvalidArgument, "--%s takes no separate value. Write --%[1]s=%s, or put the words before it.", name, word)
		}
	}
	return nil
}

func toArguments(cmd *cobra.Command, spec *tool.Spec, words []string) ([]byte, error) {
	given := map[string]any{}
	for _, f := range spec.Args.Fields {
		flag := cmd.Flags().Lookup(flagName(f.Name))
		switch {
		case flag.Changed && f.Name == spec.Subject && len(words) > 0:
			return nil, fault.New(fault.InvalidArgument, "Give %s as words or as --%s, not both.", f.Name, flag.Name)
		case flag.Changed && f.Type == args.List:
			given[f.Name], _ = cmd.Flags().GetStringArray(flag.Name)
		case flag.Changed:
			given[f.Name] = flag.Value.String()
		case f.Name == spec.Subject && f.Type == args.List:
			given[f.Name] = words
		case f.Name == spec.Subject:
			given[f.Name] = strings.Join(words, " ")
		}
	}
	return json.Marshal(given)
}

// example spells the tool's example call as a command.
func example(spec *tool.Spec) string {
	var given map[string]any
	_ = json.Unmarshal([]byte(spec.Example), &given) // a test checks every example
	plain, flags := "  porthole "+spec.Name, ""
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := fmt.Sprint(given[name])
		if strings.Contains(value, " ") {
			value = `"` + value + `"`
		}
		if strings.HasPrefix(spec.Subject, name) { // url fills urls
			plain += " " + value
		} else {
			flags += " --" + flagName(name) + " " + value
		}
	}
	return plain + "\n" + plain + flags + " --json"
}
