package card

import (
	"cmp"
	"slices"

	"foyer/host/trust"
)

// A bad signature ranks above none, so that an unsigned copy cannot hide it.
var statusOrder = []trust.Status{trust.StatusVerified, trust.StatusInvalid, trust.StatusUnchecked, trust.StatusUnsigned}

// merge gives each endpoint to the best document that names it. The other
// documents lend that card what it leaves out.
func merge(candidates []candidate) (cards []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(slices.Index(statusOrder, a.Signature.Status)-slices.Index(statusOrder, b.Signature.Status), b.Card.detail()-a.Card.detail())
	})
	owners := map[string]int{}
	for _, c := range candidates {
		var own []Endpoint
		for _, e := range c.Card.Endpoints {
			if owner, taken := owners[mergeKey(e.URL)]; taken {
				cards[owner].Borrowed.fill(c.Card)
				cards[owner].order = min(cards[owner].order, c.order)
			} else {
				owners[mergeKey(e.URL)] = len(cards)
				own = append(own, e)
			}
		}
		if c.Card.Endpoints = own; len(own) > 0 {
			cards = append(cards, c)
		}
	}
	return cards
}

// detail rates a card as the one to revalidate: above all, it should state what can prompt again.
func (c Card) detail() (score int) {
	hasForm := slices.ContainsFunc(c.Endpoints, func(e Endpoint) bool { return len(e.Blanks)+len(e.Headers) > 0 })
	for _, stated := range []bool{c.Version != "", len(c.Scopes) > 0, hasForm, c.Name != "", c.Description != ""} {
		if score *= 2; stated {
			score++
		}
	}
	return score
}
