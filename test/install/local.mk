check_PROGRAMS += test/install/suite
TESTS += test/install/suite
test_install_suite_SOURCES = test/install/configure.c test/install/module_file.c \
	test/install/recipes.c
test_install_suite_CPPFLAGS = $(TEST_CPPFLAGS) -DTEST_MODULE_DIR='"$(STAGE)$(modulefiledir)"'
LINT_CPPFLAGS += -DTEST_MODULE_DIR='"."'
test_install_suite_LDADD = $(TEST_LIBS)
