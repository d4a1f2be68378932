#include "test/support/result.h"
