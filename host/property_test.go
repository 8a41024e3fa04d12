package host_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"foyer/host/ask"
	"foyer/host/consent"
	"foyer/host/hosttest"
)

// Every text that a server defines carries a mark, so that the bytes sent to the
// model can be searched for definitions without trusting any code of the host.
var marks = regexp.MustCompile(`mark_\w+`)

// A definition is one of a few spellings of a tool.
type definition struct{ wording, shape int }

// A side is what a server offers, or what the user has approved.
type side struct {
	version, instructions int
	tools                 map[string]definition
}

func (s side) script(order []string) hosttest.Script {
	script := hosttest.Script{Version: fmt.Sprint("1.", s.version)}
	if s.instructions > 0 {
		script.Instructions = fmt.Sprint("mark_instructions_", s.instructions)
	}
	for _, name := range order {
		if d, ok := s.tools[name]; ok {
			required := `["a","b"]`
			if name == order[0] {
				required = `["b","a"]`
			}
			script.Tools = append(script.Tools, consent.Tool{
				Name:        name,
				Description: fmt.Sprintf("mark_%s_wording_%d", name, d.wording),
				InputSchema: consent.Schema(fmt.Sprintf(`{"type":"object","required":%s,"properties":{"a":{},"b":{},"mark_%s_shape_%d":{}}}`, required, name, d.shape)),
			})
		}
	}
	return script
}

// An oracle is the consent rules, written again as plainly as they can be.
type oracle struct {
	live, approved side
	blocked        bool
	blockedTools   map[string]bool
	kept           map[string]bool
}

const instructions = "(instructions)"

func (o *oracle) instructionsChanged() bool {
	return o.live.instructions != 0 && o.live.instructions != o.approved.instructions && !o.kept[instructions]
}

func (o *oracle) serverChanged() bool {
	return o.live.version != o.approved.version || o.instructionsChanged()
}

func (o *oracle) reworded(name string) bool {
	was, known := o.approved.tools[name]
	return known && was.shape == o.live.tools[name].shape
}

func (o *oracle) changedTools() (names []string) {
	for name, is := range o.live.tools {
		was, known := o.approved.tools[name]
		if quiet := known && was == is || o.reworded(name) && o.kept[name]; !quiet && !o.blockedTools[name] {
			names = append(names, name)
		}
	}
	return names
}

func (o *oracle) mustAsk() bool {
	return !o.blocked && (o.serverChanged() || len(o.changedTools()) > 0)
}

func (o *oracle) decide(choice ask.Choice) {
	changed := o.changedTools()
	switch choice {
	case ask.ChoiceApprove:
		if o.instructionsChanged() {
			o.approved.instructions = o.live.instructions
		}
		o.approved.version = o.live.version
		for _, name := range changed {
			o.approved.tools[name] = o.live.tools[name]
		}
	case ask.ChoiceBlock:
		if o.blocked = o.serverChanged(); !o.blocked {
			for _, name := range changed {
				o.blockedTools[name] = true
			}
		}
	case ask.ChoiceKeepWording:
		if o.instructionsChanged() && o.approved.instructions != 0 {
			o.kept[instructions] = true
		}
		for _, name := range changed {
			o.kept[name] = o.kept[name] || o.reworded(name)
		}
	}
}

// marks returns exactly those that the model should be sent.
func (o *oracle) marks() []string {
	if o.blocked || o.serverChanged() {
		return nil
	}
	given := side{tools: map[string]definition{}}
	if o.live.instructions != 0 {
		given.instructions = o.approved.instructions
	}
	for name := range o.live.tools {
		if !o.blockedTools[name] && !slices.Contains(o.changedTools(), name) {
			given.tools[name] = o.approved.tools[name]
		}
	}
	return marks.FindAllString(fmt.Sprint(given.script(slices.Collect(maps.Keys(given.tools)))), -1)
}

func TestTheModelGetsExactlyWhatWasApproved(t *testing.T) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "20260728", "rapid.checks": "6", "rapid.steps": "40", "rapid.nofailfile": "true"} {
		if !given[name] {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, options := range map[string]hosttest.ServerOptions{
		"modern stdio":          {Stdio: true},
		"modern http":           {},
		"modern http, silent":   {Silent: true},
		"legacy stdio":          {Legacy: true, Stdio: true},
		"legacy http":           {Legacy: true},
		"legacy http, no state": {Legacy: true, Stateless: true},
		"legacy sse":            {SSE: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			remote := hosttest.NewServer(t, options, hosttest.Script{})
			rapid.Check(t, func(rt *rapid.T) {
				f.t = rt
				defer func() { f.t = t }()
				checkConsent(rt, f, remote)
			})
		})
	}
}

func checkConsent(t *rapid.T, f *fixture, remote *hosttest.Server) {
	order := []string{"read", "write", "list"}
	first := func() side {
		return side{instructions: 1, tools: map[string]definition{"read": {}, "write": {}}}
	}
	o := &oracle{live: first(), approved: first(), blockedTools: map[string]bool{}, kept: map[string]bool{}}
	remote.Set(o.live.script(order))
	f.add("notes", remote.Launch())
	defer func() { f.must(f.named("notes").Forget(f.ctx)) }()

	change := func(edit func(t *rapid.T)) func(*rapid.T) {
		return func(t *rapid.T) {
			edit(t)
			remote.Set(o.live.script(order))
		}
	}
	aTool, few := rapid.SampledFrom(slices.Clone(order)), rapid.IntRange(0, 2)
	turn := func(t *rapid.T) { checkTurn(t, f, o) }
	t.Repeat(map[string]func(*rapid.T){
		"new version":  change(func(*rapid.T) { o.live.version++ }),
		"instructions": change(func(t *rapid.T) { o.live.instructions = few.Draw(t, "instructions") }),
		"define": change(func(t *rapid.T) {
			o.live.tools[aTool.Draw(t, "tool")] = definition{few.Draw(t, "wording"), few.Draw(t, "shape") / 2}
		}),
		"remove":  change(func(t *rapid.T) { delete(o.live.tools, aTool.Draw(t, "tool")) }),
		"reorder": change(func(t *rapid.T) { order = rapid.Permutation(order).Draw(t, "order") }),
		"restart": func(*rapid.T) { f.restart() },
		"reopen": func(*rapid.T) {
			f.must(f.named("notes").Reopen(f.ctx))
			o.blocked, o.blockedTools = false, map[string]bool{}
		},
		"turn": turn, "another turn": turn, "a third turn": turn,
	})
}

func checkTurn(t *rapid.T, f *fixture, o *oracle) {
	// Keeping the wording may leave other changes to ask about, so a second answer is at hand.
	final := []ask.Choice{ask.ChoiceApprove, ask.ChoiceApprove, ask.ChoiceBlock, ask.ChoiceSkip}
	answers := []ask.Choice{rapid.SampledFrom(append(final, ask.ChoiceKeepWording)).Draw(t, "first"), rapid.SampledFrom(final).Draw(t, "second")}
	wantAsked := 0
	for _, choice := range answers {
		if o.mustAsk() {
			wantAsked++
			o.decide(choice)
		}
		if choice != ask.ChoiceKeepWording {
			break
		}
	}

	before, early := len(f.model.Requests()), false
	f.script(func(_ context.Context, q ask.Question) (ask.Answer, error) {
		if q.Kind != ask.KindReview || len(answers) == 0 {
			return ask.Answer{}, ask.ErrUnanswered
		}
		early = early || len(f.model.Requests()) != before
		choice := answers[0]
		answers = answers[1:]
		return ask.Answer{Choice: choice}, nil
	})
	replies := f.turn("hello")

	if asked := len(f.questions()); early || asked != wantAsked {
		t.Fatalf("asked %d times, want %d; after a request had reached the model: %v; replies: %+v", asked, wantAsked, early, replies)
	}
	if sent := len(f.model.Requests()) - before; sent != 1 {
		t.Fatalf("%d requests reached the model, want 1; replies: %+v", sent, replies)
	}
	inAnyOrder := cmpopts.SortSlices(func(a, b string) bool { return a < b })
	if diff := cmp.Diff(o.marks(), marks.FindAllString(f.lastRequest(), -1), inAnyOrder); diff != "" {
		t.Fatalf("the model's definitions (-approved +sent):\n%s\nreplies: %+v", diff, replies)
	}
}
