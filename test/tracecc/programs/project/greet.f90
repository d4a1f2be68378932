program greet
    print '(a)', 'hello'
end program
