# tprof's module file, for Environment Modules and Lmod. `make install` sets the variables above.

proc ModulesHelp {} {
    puts stderr "tprof shows where the time goes in MPI and OpenMP programs."
    puts stderr "    mpirun -n 3 tracerun ./app    traces an unchanged program"
    puts stderr "    tprof snapshot                says what is wrong"
    puts stderr "    man tprof                     has the rest"
}

module-whatis "tprof $version: a tracer and profiler for MPI and OpenMP programs"
conflict tprof

# An installation that was moved or copied has taken this file along.
set beside [file normalize [file dirname $ModulesCurrentModulefile]/$module_to_bin]
if {[file exists $beside/tprof]} {
    set bindir $beside
}

prepend-path PATH $bindir
# Without MANPATH, man finds the pages by PATH. To set it would hide the system's pages.
if {[info exists env(MANPATH)]} {
    prepend-path MANPATH [file normalize $bindir/$bin_to_man]
}
