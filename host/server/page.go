package server

import (
	"cmp"
	"context"
	"slices"

	"foyer/host/chat"
	"foyer/host/consent"
	"foyer/host/draft"
	"foyer/host/trust"
)

func (s *Server) view(st Standing) View {
	rec, granted := st.rec, st.Grant.Offer
	tools := st.offeredTools()
	view := View{
		ID: s.ID, Name: st.Name, State: st.State, Detail: s.detail(st),
		Version: cmp.Or(granted.Version, granted.CardVersion), Tools: len(tools),
		Local: rec.Launch.Local(), Target: draft.CommandLine(rec.Launch), Update: rec.Releases.Newer,
		Resources: slices.Contains(granted.Capabilities, "resources"),
	}
	if c := rec.card(); c != nil {
		view.Signed = c.Signature.Status == trust.StatusVerified
	}
	if st.seen != nil && st.seen.offer.Issuer != "" {
		view.MoreScopes = st.seen.demanded
	}
	on := slices.DeleteFunc(slices.Clone(tools), func(t consent.Tool) bool { return st.Grant.Rule(t.Name) == consent.RuleOff })
	view.Tokens = chat.Tokens(chat.Server{Name: st.Name, Instructions: granted.Instructions, Tools: on})
	return view
}

// offeredTools returns the approved tools, without those that the server is known to have removed.
func (st Standing) offeredTools() []consent.Tool {
	if st.seen == nil {
		return st.Grant.Offer.Tools
	}
	offered := map[string]bool{}
	for _, tool := range st.seen.offer.Tools {
		offered[tool.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(st.Grant.Offer.Tools), func(t consent.Tool) bool { return !offered[t.Name] })
}

func (s *Server) detail(st Standing) string {
	s.mu.Lock()
	signInFailure := s.signInFailure
	s.mu.Unlock()
	switch {
	case st.State == StateSignIn && signInFailure != nil:
		return signInFailure.Error()
	case st.cause != nil && st.State != StateOff:
		return st.cause.Error()
	case st.State == StateStarting:
		return s.log.Last()
	case st.State == StateNeedsReview && len(st.Diff.Changes) > 0:
		return st.Diff.Summary(st.Name)
	}
	return ""
}

// Page returns all there is to show of the server. It contacts nothing.
func (s *Server) Page(ctx context.Context) (Page, error) {
	st, err := s.Standing(ctx)
	if err != nil {
		return Page{}, err
	}
	rec := st.rec
	page := Page{
		View: s.view(st), Card: rec.card(), Instructions: st.Grant.Offer.Instructions, Prompts: st.Diff.Prompts,
		Blocked:    slices.DeleteFunc(slices.Clone(st.Diff.Changes), func(c consent.Change) bool { return !c.Blocked }),
		AnyVersion: st.Grant.AnyVersion, Transport: rec.Route.Transport, Protocol: rec.Route.Protocol,
		Locked: rec.lockedVersion(), Previous: rec.Releases.Previous, Log: s.log.Lines(),
	}
	for _, tool := range st.offeredTools() {
		_, usable := consent.Find(st.Diff.Tools, tool.Name)
		page.Tools = append(page.Tools, ToolView{Tool: tool, Rule: st.Grant.Rule(tool.Name), Held: st.seen != nil && !usable})
	}
	if st.seen != nil {
		page.Issuer, page.Scopes = st.seen.offer.Issuer, st.seen.offer.Scopes
	}
	switch {
	case st.State == StateFailed && rec.Launch.Local():
		page.Advice = "Check the command and its environment values under Edit, or run the command in a terminal to see what it needs. Foyer keeps trying."
	case st.State == StateFailed:
		page.Advice = "Check the address and its headers under Edit, and that you are online. Foyer keeps trying."
	}
	return page, nil
}
