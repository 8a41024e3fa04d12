package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"foyer/host/content"
	"foyer/host/llm"
)

// searchName has no separator, so no server's tool can take it.
const searchName = "search_tools"

func (c *catalog) searchTool() llm.Tool {
	var servers []string
	for _, server := range c.servers {
		if len(server.Tools) > 0 {
			servers = append(servers, fmt.Sprintf("%s (%d)", server.Name, len(server.Tools)))
		}
	}
	return llm.Tool{
		Name: searchName,
		Description: "Finds tools by keyword and loads the best matches, which you can then call. " +
			"Search before you say that you cannot do something. Tools by server: " + strings.Join(servers, ", ") + ".",
		Parameters: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string",` +
			`"description":"A few words for what the tool should do, or its name"}},"required":["query"]}`),
	}
}

// search answers with names alone. The result is stored and sent again with
// every later request, by when a description might be held.
func (c *catalog) search(arguments string) (content.Result, CallState) {
	var input struct{ Query string }
	if json.Unmarshal([]byte(arguments), &input) != nil || strings.TrimSpace(input.Query) == "" {
		return refusal(`Give a few words to search for, as {"query": "…"}.`), CallStateFailed
	}
	best := c.rank(input.Query)
	if len(best) == 0 {
		return said("No tool matches. Try other words, or a server's name."), CallStateDone
	}
	lines := []string{"These tools are now loaded:"}
	for _, e := range c.load(best, maxFound) {
		lines = append(lines, e.name)
	}
	if unfit := slices.DeleteFunc(best, func(name string) bool { return slices.Contains(lines, name) }); len(unfit) > 0 {
		lines = append(lines, "These also match, but do not fit in the context: "+strings.Join(unfit, ", "))
	}
	return said(strings.Join(lines, "\n")), CallStateDone
}

// rank returns the best matches. A rare word counts for more than a common one,
// and a word in a name for more than one in a description.
func (c *catalog) rank(query string) []string {
	type match struct {
		name, lowerName, description string
		score                        float64
	}
	query = strings.ToLower(strings.TrimSpace(query))
	matches := make([]match, len(c.approved))
	for i, e := range c.approved {
		matches[i] = match{e.name, strings.ToLower(e.server.Name + " " + e.tool.Name), strings.ToLower(e.tool.Description), 0}
		if strings.EqualFold(query, e.name) || strings.EqualFold(query, e.tool.Name) {
			matches[i].score = math.Inf(1)
		}
	}
	words := strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	for _, word := range words[:min(len(words), maxQueryWords)] {
		if len(word) > 3 {
			word = strings.TrimSuffix(word, "s")
		}
		weights := map[int]float64{}
		for i, m := range matches {
			if strings.Contains(m.lowerName, word) {
				weights[i] = 3
			} else if strings.Contains(m.description, word) {
				weights[i] = 1
			}
		}
		for i, weight := range weights {
			matches[i].score += weight * math.Log1p(float64(len(matches))/float64(len(weights)))
		}
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.score == 0 })
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.name, b.name)) })
	var names []string
	for _, m := range matches[:min(len(matches), maxFound)] {
		names = append(names, m.name)
	}
	return names
}

// loadedBy returns what may be the names of tools that a reply found or called.
func loadedBy(reply Message) (names []string) {
	for _, call := range reply.Calls {
		if call.Name != searchName {
			names = append(names, call.Name)
			continue
		}
		for _, block := range call.Result.Blocks {
			names = append(names, strings.Split(block.Text, "\n")...)
		}
	}
	return names
}
