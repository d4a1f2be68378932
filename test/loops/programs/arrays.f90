! Fortran's loops, marked as in kernels.c.
subroutine axpy(a, b, n) bind(c)
  integer, value :: n
  real(8) :: a(n), b(n)
  integer :: i

  do i = 1, n ! /* axpy */
    a(i) = 0.5d0 * a(i) + b(i) ! /* end */
  end do
end subroutine

subroutine whole(a, b, n) bind(c)
  integer, value :: n
  real(8) :: a(n), b(n)

  a = sqrt(b) + 1d0 ! /* whole */ /* end */
end subroutine

subroutine sweep(a, b, n) bind(c)
  integer, value :: n
  real(8) :: a(n), b(n)
  integer :: i

  do i = 2, n ! /* sweep */
    a(i) = b(i) / (2d0 + a(i - 1)) ! /* end */
  end do
end subroutine

subroutine laplace(a, b, n, m) bind(c)
  integer, value :: n, m
  real(8) :: a(n, m), b(n, m)
  integer :: i, j

  do j = 2, m - 1
    do i = 2, n - 1 ! /* laplace */
      a(i, j) = b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1)
      a(i, j) = a(i, j) - 4d0 * b(i, j) ! /* end */
    end do
  end do
end subroutine
