package exact

import (
	"math"
	"math/bits"
	"slices"

	"samptest/internal/model"
)

// Each child costs a pass over its parent's table, however small its own is. So the many leaves of a
// wide core first pool their tables, and only what they have pooled meets that of the core.

// spareParents lets siblings hand their tables to each other where that saves work.
func (p *Plan) spareParents() {
	if chained, joined := p.chainTwins(), p.joinSiblings(); chained || joined {
		p.order, p.largest = postorder(p.order, p.parent)
	}
}

// isSmallChild reports that a site's table is smaller than its parent's.
func (p *Plan) isSmallChild(site int32) bool {
	return p.parent[site] != none && p.scope[site] < p.scope[p.parent[site]]
}

// chainTwins hands the table of a site to the next with the same scope. It comes first, so that only
// the last of them pays for a scope that joinSiblings widens.
func (p *Plan) chainTwins() (chained bool) {
	latest := map[[MaxWidth]int32]int32{}
	for _, site := range p.order {
		if !p.isSmallChild(site) {
			continue
		}
		var scope [MaxWidth]int32
		for k, link := range p.scopeOf(site) {
			scope[k] = 1 + link.Site
		}
		if twin, found := latest[scope]; found {
			p.parent[twin], chained = site, true
		}
		latest[scope] = site
	}
	return chained
}

// siblings hand their tables to the last of them, whose scope grows to the union of theirs.
type siblings struct {
	sites  []int32
	union  uint32 // a bit for each site of the parent's table
	passes int    // at most so many are made over the last one's table
}

func (s siblings) operations() float64 {
	return math.Ldexp(float64(operationsPerEntry+operationsPerPass*s.passes), bits.OnesCount32(s.union))
}

func (s siblings) with(union uint32, passes int) siblings {
	return siblings{s.sites, s.union | union, s.passes + passes}
}

// groupSiblings puts each small child where it adds the least work, or else in a group of its own.
func (p *Plan) groupSiblings() (byParent map[int32][]siblings) {
	byParent, children := map[int32][]siblings{}, make([]int, len(p.order))
	for _, site := range p.order {
		parent := p.parent[site]
		if parent != none {
			children[parent]++
		}
		if !p.isSmallChild(site) {
			continue
		}
		groups, union, passes := byParent[parent], p.placesInParent(site), 1+children[site]
		best, least := len(groups), math.Ldexp(operationsPerPass, int(p.scope[parent]))
		for k, group := range groups {
			if added := group.with(union, passes).operations() - group.operations(); added < least {
				best, least = k, added
			}
		}
		if best == len(groups) {
			groups = append(groups, siblings{})
		}
		groups[best] = groups[best].with(union, passes)
		groups[best].sites, byParent[parent] = append(groups[best].sites, site), groups
	}
	return byParent
}

// tableOf lists the sites of a site's table: its scope, and then itself.
func (p *Plan) tableOf(site int32) []model.Link {
	return append(slices.Clip(p.scopeOf(site)), model.Link{Site: site})
}

// placesInParent marks a site's scope among the sites of its parent's table.
func (p *Plan) placesInParent(site int32) (places uint32) {
	scope := p.scopeOf(site)
	for k, link := range p.tableOf(p.parent[site]) {
		if len(scope) > 0 && scope[0].Site == link.Site {
			places, scope = places|1<<k, scope[1:]
		}
	}
	return places
}

// joinSiblings joins each group, as far as the limit on entries allows.
func (p *Plan) joinSiblings() (joined bool) {
	groups, widened := p.groupSiblings(), map[int32][]model.Link{}
	for _, parent := range p.order {
		for _, group := range groups[parent] {
			others, last := group.sites[:len(group.sites)-1], group.sites[len(group.sites)-1]
			entries := p.entries + math.Ldexp(1, bits.OnesCount32(group.union)) - math.Ldexp(1, int(p.scope[last]))
			if len(others) == 0 || entries > MaxEntries {
				continue
			}
			p.entries, widened[last] = entries, p.widen(last, group.union)
			for _, site := range others {
				p.parent[site] = last
			}
		}
	}
	if len(widened) > 0 {
		p.replaceScopes(widened)
	}
	return len(widened) > 0
}

// widen returns a site's scope, grown to the marked sites of its parent's table.
func (p *Plan) widen(site int32, places uint32) (wider []model.Link) {
	scope := p.scopeOf(site)
	for k, link := range p.tableOf(p.parent[site]) {
		if len(scope) > 0 && scope[0].Site == link.Site {
			wider, scope = append(wider, scope[0]), scope[1:]
		} else if places>>k&1 == 1 {
			wider = append(wider, model.Link{Site: link.Site, Edge: none})
		}
	}
	return wider
}

func (p *Plan) replaceScopes(bySite map[int32][]model.Link) {
	starts, scopes := make([]int32, len(p.starts)), make([]model.Link, 0, len(p.scopes))
	for site := range int32(len(p.scope)) {
		scope, replaced := bySite[site]
		if !replaced {
			scope = p.scopeOf(site)
		}
		scopes = append(scopes, scope...)
		p.scope[site], starts[site+1] = int32(len(scope)), int32(len(scopes))
	}
	p.starts, p.scopes = starts, scopes
}
