package change

import (
	"math"
	"slices"

	"samptest/internal/agent/logs"
)

// Measure is a kind of thing that can differ between two logs.
type Measure int

// The first two describe the tools, the next two the agent, and the rest can follow from either.
const (
	FailureRate  Measure = iota // of the tool's answered calls
	NoResultRate                // of the tool's calls
	Use                         // how often the tool is chosen, in like situations
	NextTool                    // how often it is chosen after a given call
	Length                      // calls in an episode
	Score                       // of the episodes that have one
	Unscored                    // the share of episodes that have none
)

// Feature is one thing that can differ.
type Feature struct {
	Measure Measure
	Tool    string
	After   logs.Step // for NextTool, the previous call; its Tool is empty at the first step
}

// ratio is a count of events over a count of occasions, which are numbered counters.
type ratio struct {
	events, occasions int32
	pooled            float64
	use               int // for NextTool, the index of the tool's Use among the features; otherwise 0
}

// counter names something that is counted in each episode.
type counter struct {
	Feature
	isOccasion bool
}

type count struct{ counter, times int32 }

// table holds what is counted in each episode of both logs.
//
// A ratio's residual in a set of episodes is its events less what the pooled ratio predicts from
// its occasions. A tool's Use adds up its NextTool residuals, so a tool that fails more and is
// therefore retried more does not pass for a change of habit.
type table struct {
	episodes [][]count
	totals   []int
	numbers  map[counter]int32
	ratios   []ratio
	features []Feature // those of the ratios, then each tool's Use
	ofRatios [][]int   // by counter of occasions

	tally []count // of the episode at hand, with repeats
}

func newTable() *table { return &table{numbers: map[counter]int32{}} }

func (t *table) number(c counter) (number int32, isNew bool) {
	number, known := t.numbers[c]
	if !known {
		number = int32(len(t.numbers))
		t.numbers[c], t.totals, t.ofRatios = number, append(t.totals, 0), append(t.ofRatios, nil)
	}
	return number, !known
}

// observe counts one occasion of a feature, with so many events.
func (t *table) observe(f Feature, events int) {
	occasion := f
	if f.Measure == NextTool {
		occasion.Tool = ""
	}
	occasions, _ := t.number(counter{occasion, true})
	t.tally = append(t.tally, count{occasions, 1})
	if events == 0 {
		return
	}
	number, isNew := t.number(counter{f, false})
	t.tally = append(t.tally, count{number, int32(events)})
	if isNew {
		t.ofRatios[occasions] = append(t.ofRatios[occasions], len(t.ratios))
		t.ratios, t.features = append(t.ratios, ratio{events: number, occasions: occasions}), append(t.features, f)
	}
}

// lengthUnits is the resolution of a length on the scale of its square root. There, a change by
// some factor is not drowned in the spread of the few longest episodes.
const lengthUnits = 16

// add counts an episode's steps, and closes its tally.
func (t *table) add(steps []logs.Step) {
	var previous logs.Step
	for _, step := range steps {
		t.observe(Feature{NextTool, step.Tool, previous}, 1)
		previous = logs.Step{Tool: step.Tool, Outcome: step.Outcome}
		if step.Ends {
			break
		}
		t.observe(Feature{Measure: NoResultRate, Tool: step.Tool}, oneIf(step.Outcome == logs.NoResult))
		if step.Outcome != logs.NoResult {
			t.observe(Feature{Measure: FailureRate, Tool: step.Tool}, oneIf(step.Outcome == logs.Failed))
		}
	}
	t.observe(Feature{Measure: Length}, int(lengthUnits*math.Sqrt(float64(len(logs.Episode{Steps: steps}.Calls())))))
	slices.SortFunc(t.tally, func(a, b count) int { return int(a.counter - b.counter) })
	merged := t.tally[:0]
	for _, c := range t.tally {
		if t.totals[c.counter] += int(c.times); len(merged) > 0 && merged[len(merged)-1].counter == c.counter {
			merged[len(merged)-1].times += c.times
		} else {
			merged = append(merged, c)
		}
	}
	t.episodes, t.tally = append(t.episodes, slices.Clone(merged)), t.tally[:0]
}

func oneIf(happened bool) int {
	if happened {
		return 1
	}
	return 0
}

// pool completes the ratios and adds the features of use, once all episodes are in.
func (t *table) pool() {
	uses := map[string]int{}
	for i, f := range t.features {
		r := &t.ratios[i]
		if r.pooled = float64(t.totals[r.events]) / float64(t.totals[r.occasions]); f.Measure != NextTool {
			continue
		}
		if _, known := uses[f.Tool]; !known {
			uses[f.Tool] = len(t.features)
			t.features = append(t.features, Feature{Measure: Use, Tool: f.Tool})
		}
		r.use = uses[f.Tool]
	}
}

// addTo adds an episode's counts to sums.
func (t *table) addTo(sums []int, episode int) {
	for _, c := range t.episodes[episode] {
		sums[c.counter] += int(c.times)
	}
}

// addResidual adds what a ratio gives to the residuals of the features.
func (r *ratio) addResidual(residuals []float64, index int, sums []int) {
	residual := float64(sums[r.events]) - r.pooled*float64(sums[r.occasions])
	residuals[index] += residual
	if r.use > 0 {
		residuals[r.use] += residual
	}
}

// residualVisitor returns a function that visits each feature whose residual in some episodes is not zero.
func (t *table) residualVisitor() func(episodes []int32, visit func(feature int, residual float64)) {
	sums, residuals := make([]int, len(t.totals)), make([]float64, len(t.features))
	var counters []int32
	var touched []int
	return func(episodes []int32, visit func(int, float64)) {
		counters, touched = counters[:0], touched[:0]
		for _, episode := range episodes {
			for _, c := range t.episodes[episode] {
				if sums[c.counter] == 0 {
					counters = append(counters, c.counter)
				}
				sums[c.counter] += int(c.times)
			}
		}
		for _, counter := range counters {
			for _, i := range t.ofRatios[counter] {
				t.ratios[i].addResidual(residuals, i, sums)
				touched = append(touched, i, t.ratios[i].use)
			}
		}
		for _, i := range touched {
			if residuals[i] != 0 {
				visit(i, residuals[i])
			}
			residuals[i] = 0
		}
		for _, counter := range counters {
			sums[counter] = 0
		}
	}
}

// values gives each feature's size in a log, or NaN if there was no occasion for it.
func (t *table) values(sums []int, log logs.Summary) []float64 {
	values := make([]float64, len(t.features))
	decisions := 0
	for i, r := range t.ratios {
		if values[i] = math.NaN(); sums[r.occasions] > 0 {
			values[i] = float64(sums[r.events]) / float64(sums[r.occasions])
		}
		switch t.features[i].Measure {
		case NextTool:
			values[r.use] += float64(sums[r.events])
			decisions += sums[r.events]
		case Length:
			values[i] = float64(log.Calls()) / float64(log.Episodes)
		case Score:
			values[i] = log.ScoreSum / float64(log.Scored)
		}
	}
	for i := len(t.ratios); i < len(values); i++ {
		values[i] /= float64(decisions)
	}
	return values
}
