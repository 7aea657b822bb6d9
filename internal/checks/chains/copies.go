package chains

import (
	"cmp"
	"math"

	"samptest/internal/checks/terms"
	"samptest/internal/lists"
	"samptest/internal/rng"
)

// Neighbours visits each state that differs from a sample's at one site. It gives the change in the
// fingerprint, and the log of that state's probability over the sample's.
type Neighbours func(sample int, visit func(change, logOdds float64))

// PrintWeights gives each site a random whole number. The sum of the sites' values times these is
// a state's fingerprint, and is exact.
func PrintWeights(sites int, seed rng.Seed) []float64 {
	random, weights := seed.Named("copies").Rand(), make([]float64, sites)
	for site := range weights {
		weights[site] = float64(random.Int64N(1 << 44 / int64(sites)))
	}
	return weights
}

// GatherCopies looks for draws in no order that repeat far more than their law allows, as they do
// if they were resampled and then shuffled. Copies add to every variance, but show no correlation.
// It gives an order of the samples that puts copies together, where they do. It gives none if only
// a few states repeat, or make up most draws, since the tests should see such a collapse in full.
//
// The law's own repeats are known from the neighbours, without a normalising constant. Under any
// π, two draws are both s with the chance π(s)², and are s and s′ with that chance times the odds.
func (w *Watched) GatherCopies(prints []float64, neighbours Neighbours) (order []int, found bool) {
	const (
		material, farMore = 0.05, 4 // the share added to a variance, and the factor over the law's own repeats
		rounding          = 1e-9
		beyondChance      = 1e-6 // the p-value of an order that shows the copies already
		leastRows         = 4096
		mostWork          = 1 << 22 // rows times sites
	)
	stride := 1 + len(prints)/max(leastRows, mostWork/max(32, w.Parts))
	counts, firsts, pairs := map[float64]float64{}, []int{}, 0.0
	for sample := 0; sample < len(prints); sample += stride {
		before := counts[prints[sample]]
		if counts[prints[sample]], pairs = before+1, pairs+2*before; before == 0 {
			firsts = append(firsts, sample)
		}
	}
	least := max(terms.Limit.FewEvents, material*float64(len(prints))/float64(stride*stride))
	if pairs < least || w.IndependenceP(0) <= beyondChance {
		return nil, false
	}
	var repeats, allowed, repeated float64
	for _, sample := range firsts {
		var reach, near, uphill float64
		neighbours(sample, func(change, logOdds float64) {
			uphill = max(uphill, logOdds)
			if reach += math.Exp(min(0, logOdds)); counts[prints[sample]+change] > 0 {
				near += counts[prints[sample]+change] * math.Exp(min(0, -logOdds))
			}
		})
		if uphill <= rounding {
			continue // a sampler that is too cold repeats the peaks, and its draws should fail as they are
		}
		count := counts[prints[sample]]
		repeats, allowed = repeats+count*(count-1), allowed+count*near/reach
		if repeated += min(1, count-1); farMore*allowed > pairs {
			return nil, false
		}
	}
	if repeats < farMore*allowed+least {
		return nil, false
	}
	if rows := float64(len(prints) / stride); repeated < terms.Limit.FewEvents || rows*rows/pairs < terms.Limit.LeastESS {
		return nil, true
	}
	// Fingerprints follow the values, so their hashes give the order.
	hash := func(sample int) rng.Seed { return rng.Seed(math.Float64bits(prints[sample])).Index(0) }
	return lists.Order(len(prints), func(i, j int) int { return cmp.Compare(hash(i), hash(j)) }), true
}
