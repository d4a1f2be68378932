! Two calls of the phase "solve" are recorded, the first with "inner" in it.
program phases
    use tprof
    implicit none
    character(len=20) :: padded = 'solve'

    call tprof_begin('solve')
    call tprof_begin('inner')
    call tprof_end('inner')
    call tprof_end(padded)
    call tprof_pause()
    call tprof_begin('solve')
    call tprof_end('solve')
    call tprof_resume()
    call tprof_begin(padded)
    call tprof_end('solve')
    print '(a)', 'done'
end program
