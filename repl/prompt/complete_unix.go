//go:build unix

package prompt

import (
	"os"
	"strings"

	goprompt "github.com/c-bata/go-prompt"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/viz"
)

func (p *Prompt) complete(d goprompt.Document) (all []goprompt.Suggest) {
	suggestions, hint := p.Session.Complete(d.TextBeforeCursor())
	for _, s := range suggestions {
		all = append(all, goprompt.Suggest{Text: s.Text, Description: s.Description})
	}
	if word := d.GetWordBeforeCursorUntilSeparator(separators); len(all) == 0 && hint != "" {
		// Choosing the hint must leave the line as it is.
		return []goprompt.Suggest{{Text: word + " ", Description: hint}}
	}
	return all
}

const separators = " ()[]{},=+-*/%<>:@.\"'"

func (p *Prompt) options() []goprompt.Option {
	text, back, chosen := goprompt.DefaultColor, goprompt.DefaultColor, goprompt.DefaultColor
	prefix := goprompt.DefaultColor
	if repl.NewConsole(os.Stdout).Colour {
		text, back, chosen, prefix = goprompt.White, goprompt.DarkGray, goprompt.DarkBlue, goprompt.Blue
	}
	return []goprompt.Option{
		goprompt.OptionCompletionWordSeparator(separators),
		goprompt.OptionPrefixTextColor(prefix), goprompt.OptionPreviewSuggestionTextColor(prefix),
		goprompt.OptionSuggestionTextColor(text), goprompt.OptionSuggestionBGColor(back),
		goprompt.OptionDescriptionTextColor(text), goprompt.OptionDescriptionBGColor(back),
		goprompt.OptionSelectedSuggestionTextColor(text), goprompt.OptionSelectedSuggestionBGColor(chosen),
		goprompt.OptionSelectedDescriptionTextColor(text), goprompt.OptionSelectedDescriptionBGColor(chosen),
		goprompt.OptionScrollbarBGColor(back), goprompt.OptionScrollbarThumbColor(chosen),
	}
}

// maxHistory is how many lines the arrow keys reach.
const maxHistory = 2000

func history() (lines []string) {
	data, _ := os.ReadFile(historyPath()) // there is none the first time
	for line := range strings.Lines(string(data)) {
		line = viz.Clean(strings.TrimRight(line, "\r\n"))
		if line != "" && (len(lines) == 0 || line != lines[len(lines)-1]) {
			lines = append(lines, line)
		}
	}
	return lines[max(0, len(lines)-maxHistory):]
}
