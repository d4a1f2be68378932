#include "test/long/long.h"
