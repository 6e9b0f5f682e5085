package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/kernels/builtin"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		ArgsUsage: "bash|zsh|fish",
		Description: "Examples:\n" +
			"  source <(vkperf completion bash)\n" +
			"  vkperf completion fish > ~/.config/fish/completions/vkperf.fish",
		Action: func(c *cli.Context) (err error) {
			script := bashCompletion(c.App)
			switch strings.Join(c.Args().Slice(), " ") {
			case "bash":
			case "zsh":
				script = "autoload -Uz compinit bashcompinit && compinit && bashcompinit\n" + script
			case "fish":
				script, err = c.App.ToFishCompletion()
			default:
				err = usageError(c, errors.New("name bash, zsh or fish"), false)
			}
			if err == nil {
				_, err = io.WriteString(c.App.Writer, script)
			}
			return err
		},
	}
}

// bashCompletion offers commands, flags and workloads, and leaves files to the shell.
func bashCompletion(app *cli.App) string {
	var cases strings.Builder
	var commands []string
	for _, command := range app.VisibleCommands() {
		var flags, workloads []string
		for _, flag := range command.VisibleFlags() {
			flags = append(flags, "--"+flag.Names()[0])
		}
		if strings.Contains(command.ArgsUsage, "WORKLOAD") {
			for _, w := range builtin.All() {
				workloads = append(workloads, w.Name)
			}
		}
		commands = append(commands, command.Name)
		fmt.Fprintf(&cases, "    %s) flags='%s' names='%s' ;;\n", command.Name, strings.Join(flags, " "), strings.Join(workloads, " "))
	}
	return fmt.Sprintf(`_vkperf() {
  local word=${COMP_WORDS[COMP_CWORD]} flags= names=
  case ${COMP_WORDS[1]} in
%s  esac
  [ "$COMP_CWORD" = 1 ] && flags='--help --version' names='%s'
  case $word in -*) names=$flags ;; esac
  COMPREPLY=($(compgen -W "$names" -- "$word"))
}
complete -o default -F _vkperf vkperf
`, cases.String(), strings.Join(commands, " "))
}
