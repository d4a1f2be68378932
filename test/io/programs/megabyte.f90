! Writes 1 MiB of numbers and 1 MiB of text.
program megabyte
  implicit none
  real(8) :: row(128) = 1
  integer :: i

  open (10, file='numbers', access='stream', form='unformatted', status='replace')
  open (11, file='text', status='replace')
  do i = 1, 1024
    write (10) row
    write (11, '(i1023)') i
  end do
  close (10)
end program
