package compare

import "testing"

func TestPairsAreTheNearestColumnsOnceEach(t *testing.T) {
	for _, c := range []struct{ variables, samples, widest int }{{1, 100, 0}, {2, 100, 1}, {21, 100, 20}, {30, 1e8, 3}, {30, 1e10, 1}} {
		variables, places := make([]*variable, c.variables), map[*variable]int{}
		for i := range variables {
			variables[i] = &variable{bins: 2}
			places[variables[i]] = i
		}
		pairs, seen := pairsWithinBudget(variables, [2]int{c.samples, 0}), map[[2]*variable]bool{}
		for _, pair := range pairs {
			if gap := places[pair[1]] - places[pair[0]]; gap < 1 || gap > c.widest || seen[pair] {
				t.Errorf("%+v: columns %d and %d", c, places[pair[0]], places[pair[1]])
			}
			seen[pair] = true
		}
		if want := c.widest*c.variables - c.widest*(c.widest+1)/2; len(pairs) != want {
			t.Errorf("%+v: %d pairs, want %d", c, len(pairs), want)
		}
	}
}
