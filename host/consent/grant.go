// Package consent decides what the user has agreed to, in plain values and pure
// functions.
//
// A server presents an [Offer]. When the user approves it, it becomes part of a
// [Grant], kept whole. From then on [Diff] compares each new offer with the
// grant, and whatever it reports is held: kept from the model until the user
// decides. Being held is never stored, so it cannot go stale, and the model is
// only ever given the grant's copy of a definition, so a difference that Diff
// passes over cannot reach it either.
//
// Grants are stored as JSON. A field may be added to these types only if its
// zero value keeps both the meaning and the fingerprint of what is stored.
package consent

import (
	"maps"
	"slices"
	"time"
)

// Grace is how long a replaced version stays acceptable, for rolling deploys.
const Grace = 24 * time.Hour

// A Grant is what the user agreed to. Its methods return a new one.
type Grant struct {
	// Offer is all that was ever approved: what a server removes stays here, so
	// that its return is quiet. It is large, so it is stored apart.
	Offer Offer `json:"-"`

	// Connected and Allowed are the two first agreements.
	Connected bool `json:"connected,omitempty"`
	Allowed   bool `json:"allowed,omitempty"`

	Rules      map[string]Rule `json:"rules,omitempty"`
	AnyVersion bool            `json:"anyVersion,omitempty"`

	// Blocked is the whole server. The two sets are keyed by [key].
	Blocked      bool            `json:"blocked,omitempty"`
	BlockedItems map[string]bool `json:"blockedItems,omitempty"`
	KeptWording  map[string]bool `json:"keptWording,omitempty"`

	Replaced []Replaced `json:"replaced,omitempty"`
}

// Replaced holds the versions that an approval replaced, and the definitions
// that went with them.
type Replaced struct {
	Offer Offer     `json:"offer"`
	Until time.Time `json:"until"`
}

func key(kind Kind, subject string) string { return string(kind) + ":" + subject }

// Launches reports whether the user agreed to start or contact this launch.
func (g Grant) Launches(l Launch) bool { return g.Connected && g.Offer.Launch.Equal(l) }

// Rule returns a tool's rule.
func (g Grant) Rule(tool string) Rule {
	if rule, ok := g.Rules[tool]; ok {
		return rule
	}
	return RuleAsk
}

// AcceptsVersion reports whether a version stated by the server is no change.
func (g Grant) AcceptsVersion(version string, now time.Time) bool {
	return g.AnyVersion || g.knowsVersion(version, now, func(o Offer) string { return o.Version })
}

func (g Grant) knowsVersion(version string, now time.Time, of func(Offer) string) bool {
	return version == "" || version == of(g.Offer) || slices.ContainsFunc(g.Replaced, func(r Replaced) bool {
		return now.Before(r.Until) && of(r.Offer) == version
	})
}

// WithRule sets the rule of some tools.
func (g Grant) WithRule(rule Rule, tools ...string) Grant {
	g.Rules = with(g.Rules, rule, tools...)
	return g
}

// WithSignIn adds what the user agreed to before signing in. It does not replace
// an issuer: that takes a review.
func (g Grant) WithSignIn(issuer string, scopes []string) Grant {
	if g.Offer.Issuer == "" {
		g.Offer.Issuer = issuer
	}
	g.Offer.Scopes = union(g.Offer.Scopes, scopes)
	return g
}

// Approve accepts the pending changes of d, which must be a difference from g.
func (g Grant) Approve(d Difference, now time.Time) Grant {
	if d.Has(KindLaunch) {
		if authority(d.shown.Launch.URL) != authority(g.Offer.Launch.URL) {
			// "Allow" was given to the server at the old host.
			g.Rules = maps.Clone(g.Rules)
			maps.DeleteFunc(g.Rules, func(_ string, rule Rule) bool { return rule == RuleAllow })
		}
		g.Offer.Launch, g.Connected = d.shown.Launch, true
		return g
	}

	before := g.Offer
	g = g.withOffer(merge(before, d.shown))
	g.Replaced = slices.DeleteFunc(slices.Clone(g.Replaced), func(r Replaced) bool { return !now.Before(r.Until) })
	if g.Allowed && d.Has(KindVersion) {
		g.Replaced = append(g.Replaced, Replaced{Until: now.Add(Grace), Offer: Offer{
			Version:      before.Version,
			CardVersion:  before.CardVersion,
			Instructions: before.Instructions,
			Tools:        superseded(before.Tools, g.Offer.Tools),
			Prompts:      superseded(before.Prompts, g.Offer.Prompts),
		}})
	}
	g.Allowed = true
	return g
}

// Block keeps the pending changes of d held, without further prompts.
func (g Grant) Block(d Difference) Grant {
	if d.HoldsServer() {
		g.Blocked = true
		return g
	}
	g.BlockedItems = with(g.BlockedItems, true, keys(d.Pending())...)
	return g
}

// KeepWording goes on with the approved text wherever only wording changed.
func (g Grant) KeepWording(d Difference) Grant {
	reworded := slices.DeleteFunc(d.Pending(), func(c Change) bool { return !c.Wording })
	g.KeptWording = with(g.KeptWording, true, keys(reworded)...)
	return g
}

// Reopen makes whatever was blocked await a decision again.
func (g Grant) Reopen() Grant {
	g.Blocked, g.BlockedItems = false, nil
	return g
}

// Revert goes back to an offer that was approved earlier.
func (g Grant) Revert(earlier Offer) Grant {
	g.Replaced = nil
	return g.withOffer(earlier).Reopen()
}

// withOffer sets the offer. "Allow" was given to a definition, and does not pass to another.
func (g Grant) withOffer(offer Offer) Grant {
	var doubted []string
	for _, tool := range superseded(g.Offer.Tools, offer.Tools) {
		if g.Rule(tool.Name) == RuleAllow {
			doubted = append(doubted, tool.Name)
		}
	}
	g.Offer = offer
	return g.WithRule(RuleAsk, doubted...)
}

func keys(changes []Change) []string {
	var keys []string
	for _, change := range changes {
		keys = append(keys, key(change.Kind, change.Subject))
	}
	return keys
}

func with[V any](m map[string]V, value V, keys ...string) map[string]V {
	next := make(map[string]V, len(m)+len(keys))
	maps.Copy(next, m)
	for _, key := range keys {
		next[key] = value
	}
	return next
}
