! Named phases, pausing and resuming, for a Fortran program that tprof may trace. See tprof.h.
!
! tracefc finds this module by itself. To build without tprof, or with another Fortran compiler,
! compile this file with the program; you may copy it into your project (MIT licence). The calls
! then do nothing unless the program is linked by tracefc or started by tracerun.
module tprof
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: tprof_begin, tprof_end, tprof_pause, tprof_resume

    abstract interface
        subroutine named_call(name, length) bind(c)
            import :: c_char, c_size_t
            character(kind=c_char), intent(in) :: name(*)
            integer(c_size_t), value :: length
        end subroutine
        subroutine plain_call() bind(c)
        end subroutine
    end interface

    interface
        type(c_funptr) function dlsym(handle, symbol) bind(c)
            import :: c_char, c_funptr, c_ptr
            type(c_ptr), value :: handle
            character(kind=c_char), intent(in) :: symbol(*)
        end function
    end interface

    ! Fortran has no weak symbols, so each of the recorder's functions is looked up on first use.
    type :: recorder_function
        type(c_funptr) :: address = c_null_funptr
        logical :: looked_up = .false.
    end type
    type(recorder_function), volatile, save :: begin_phase, end_phase, pause_run, resume_run

contains

    recursive subroutine tprof_begin(name)
        character(len=*), intent(in) :: name
        call call_named(find(begin_phase, 'tprof_begin_padded' // c_null_char), name)
    end subroutine

    recursive subroutine tprof_end(name)
        character(len=*), intent(in) :: name
        call call_named(find(end_phase, 'tprof_end_padded' // c_null_char), name)
    end subroutine

    recursive subroutine tprof_pause()
        call call_plain(find(pause_run, 'tprof_pause' // c_null_char))
    end subroutine

    recursive subroutine tprof_resume()
        call call_plain(find(resume_run, 'tprof_resume' // c_null_char))
    end subroutine

    recursive function find(known, symbol) result(address)
        type(recorder_function), volatile, intent(inout) :: known
        character(len=*), intent(in) :: symbol
        type(c_funptr) :: address
        if (.not. known%looked_up) then
            known%address = dlsym(c_null_ptr, symbol)
            known%looked_up = .true.
        end if
        address = known%address
    end function

    recursive subroutine call_named(address, name)
        type(c_funptr), intent(in) :: address
        character(len=*), intent(in) :: name
        procedure(named_call), pointer :: recorder
        if (.not. c_associated(address)) return
        call c_f_procpointer(address, recorder)
        call recorder(name, len(name, c_size_t))
    end subroutine

    recursive subroutine call_plain(address)
        type(c_funptr), intent(in) :: address
        procedure(plain_call), pointer :: recorder
        if (.not. c_associated(address)) return
        call c_f_procpointer(address, recorder)
        call recorder()
    end subroutine
end module
