package draws

import (
	"fmt"
	"slices"

	"samptest/internal/input"
	"samptest/internal/lists"
)

// Series holds chains × draws real values of each named variable.
type Series struct {
	Chains, Draws int
	Names         []string
	Weighted      bool // the draws were resampled by their weights
	Account       Account
	Unused        []string // the arrays and columns that were left out

	numbers numbers
	files   [][]column // each file's column for each variable
}

// numbers are the values of a Series, in the order in which its columns lie.
type numbers interface {
	at(i int) float64
	appendColumn(values []float64, c column) []float64
}

type column struct {
	*block
	index int
}

// NewSeries holds variables that are each given chain after chain.
func NewSeries(chains, draws int, variables ...[]float64) *Series {
	store := &numberStore{}
	for _, values := range variables {
		_, _ = store.add(values) // it takes any number
	}
	return newSeries(chains, draws, numberedNames("x", len(variables)), store, lists.Indices(len(variables)))
}

// newSeries takes some of the variables that lie one after another in a store.
func newSeries(chains, draws int, names []string, store numbers, picked []int) *Series {
	s := &Series{Chains: chains, Draws: draws, Names: names, numbers: store, files: make([][]column, 1)}
	b := &block{chains: chains, draws: draws, chainStride: draws, drawStride: 1, columnStride: chains * draws}
	for _, i := range picked {
		s.files[0] = append(s.files[0], column{b, i})
	}
	return s
}

// Series shows the values of some sites as numbers, without copying them.
func (s *States) Series(sites []int, names []string) *Series {
	return newSeries(s.Chains, s.Draws, names, s, sites)
}

func (s *States) at(i int) float64 { return float64(s.values[i]) }

func (s *States) appendColumn(values []float64, c column) []float64 {
	for _, value := range s.Site(c.index) {
		values = append(values, float64(value))
	}
	return values
}

// ReadSeries reads files of real-valued draws. Each file adds chains of the same variables.
func ReadSeries(paths []string, options Options) (*Series, error) {
	return (&reader{Options: options, store: &numberStore{}}).readSeries(paths)
}

// ReadValues is ReadSeries for draws that come with a claim of their law. An array of three axes
// is chains × draws × variables, one of two needs its axes named, and weights are refused.
func ReadValues(paths []string, options Options) (*Series, error) {
	return (&reader{Options: options, store: &numberStore{}, lone: true}).readSeries(paths)
}

func (r *reader) readSeries(paths []string) (*Series, error) {
	files, err := r.readFiles(paths)
	if err != nil {
		return nil, err
	}
	return r.series(files)
}

func (r *reader) series(files [][]*block) (*Series, error) {
	s := &Series{Chains: r.chains, Draws: r.draws, Weighted: r.weighted, Account: r.account, Unused: r.unused, numbers: r.store.(*numberStore)}
	for _, blocks := range files {
		var names []string
		var columns []column
		for _, b := range blocks {
			if b.names == nil {
				b.names = numberedNames("x", b.columns)
			}
			for i, name := range b.names {
				names, columns = append(names, name), append(columns, column{b, i})
			}
		}
		if s.Names == nil {
			s.Names = names
		}
		variables, stray := positionsIn(s.Names, names)
		switch place := blocks[0].place; {
		case stray >= 0 && slices.Contains(s.Names, names[stray]):
			return nil, place.Errorf("two columns are named %s; rename one", input.Quote(names[stray]))
		case stray >= 0:
			return nil, place.Errorf("the variable %s is not in %s", input.Quote(names[stray]), r.firstFile)
		case len(names) < len(s.Names):
			return nil, place.Errorf("there are %d variables here, but %d in %s", len(names), len(s.Names), r.firstFile)
		}
		ordered := make([]column, len(columns))
		for i, variable := range variables {
			ordered[variable] = columns[i]
		}
		s.files = append(s.files, ordered)
	}
	return s, nil
}

// numberedNames gives stem[0], stem[1], …, or the stem alone for one column.
func numberedNames(stem string, columns int) []string {
	if columns == 1 {
		return []string{stem}
	}
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprintf("%s[%d]", stem, i)
	}
	return names
}

// Variable returns one variable's draws, chain after chain, in buffer if that has room.
func (s *Series) Variable(variable int, buffer []float64) []float64 {
	values := slices.Grow(buffer[:0], s.Chains*s.Draws)
	for _, columns := range s.files {
		values = s.numbers.appendColumn(values, columns[variable])
	}
	return values
}

func (s *numberStore) appendColumn(values []float64, c column) []float64 {
	shift := c.index * c.columnStride
	for chain := range c.chains {
		first := c.offset(chain * c.draws)
		for draw := range c.draws {
			at := first + draw*c.drawStride
			if c.rows != nil || c.picks != nil {
				at = c.offset(chain*c.draws + draw)
			}
			values = append(values, s.at(at+shift))
		}
	}
	return values
}

// Stretch returns so many of a variable's samples, from the given one on.
func (s *Series) Stretch(variable, from, count int) []float64 {
	values := make([]float64, 0, count)
	for _, columns := range s.files {
		c := columns[variable]
		for ; from < c.samples() && len(values) < count; from++ {
			values = append(values, s.numbers.at(c.offset(from)+c.index*c.columnStride))
		}
		from -= c.samples()
	}
	return values
}

// Precision is that of a variable in the file that rounds it most.
func (s *Series) Precision(variable int) Precision {
	var coarsest Precision
	for file, columns := range s.files {
		c := columns[variable]
		if p := c.precision(c.index); file == 0 || p.Step(1) > coarsest.Step(1) {
			coarsest = p
		}
	}
	return coarsest
}

// Drop removes the variables that are marked.
func (s *Series) Drop(marked []bool) {
	s.Names = unmarked(s.Names, marked)
	for file, columns := range s.files {
		s.files[file] = unmarked(columns, marked)
	}
}

func unmarked[T any](items []T, marked []bool) (kept []T) {
	for i, item := range items {
		if !marked[i] {
			kept = append(kept, item)
		}
	}
	return kept
}

// Arrange puts the variables in the order of the given names. If it cannot, it returns a name that
// only one of the two lists has.
func (s *Series) Arrange(names []string) (stray string) {
	if _, i := positionsIn(names, s.Names); i >= 0 {
		return s.Names[i]
	}
	order, i := positionsIn(s.Names, names)
	if i >= 0 {
		return names[i]
	}
	for file, columns := range s.files {
		s.files[file] = make([]column, len(order))
		for variable, from := range order {
			s.files[file][variable] = columns[from]
		}
	}
	s.Names = names
	return ""
}
