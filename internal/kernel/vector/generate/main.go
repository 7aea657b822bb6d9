// Command generate writes the assembly of package vector. Run it with go generate.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	options := flag.NewFlagSet("generate", flag.ExitOnError)
	flags := build.NewFlags(options)
	_ = options.Parse(os.Args[1:]) // exits on an error
	context := build.NewContext()
	narrow, wide := newVectors(context, "AVX2", 32), newVectors(context, "AVX512", 64)
	narrow.fill()
	narrow.run(avx2{narrow})
	avx2{narrow}.split()
	avx2{narrow}.extract()
	narrow.total(avx2{narrow}.addWhere)
	narrow.addSigned()
	wide.addSigned()
	narrow.deviate()
	wide.deviate()
	narrow.combineRows()
	narrow.addToRows()
	narrow.addMoments()
	wide.fill()
	wide.total(avx512{wide}.addWhere)
	wide.run(avx512{wide})
	file, err := context.Result()
	if err != nil {
		log.Fatal(err)
	}
	file.Includes = append(file.Includes, "go_asm.h")
	os.Exit(build.Main(flags.Config(), context))
}
