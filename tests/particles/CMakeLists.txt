# The tests of the neighbour list.
vicinal_add_tests()
